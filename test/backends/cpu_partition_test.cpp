// How the CPU device divides, and where its sub-devices run.
#include <sched.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <random>
#include <set>

#include "backends/cpu/threads.hpp"
#include "backends/cpu/topology.hpp"
#include "backends/fixtures.hpp"
#include "backends/launcher.hpp"

namespace {

using namespace test;
using namespace spoke::cpu;
using enum spoke::backend::affinity_domain;
using enum spoke::backend::partition_kind;
using spoke::backend::partition_rule;
using spoke::backend::ticket;

// Two nodes of two cores, where CPUs n and n + 4 are the two threads of a core.
std::vector<cpu_place> two_sockets() {
  const temporary_folder root;
  std::vector<std::uint32_t> cpus(8);
  std::iota(cpus.begin(), cpus.end(), 0);
  for (const std::uint32_t cpu : cpus) {
    const auto folder = root.path / fmt::format("sys/devices/system/cpu/cpu{}", cpu);
    const std::uint32_t core = cpu % 4;
    const std::uint32_t node = core / 2;
    write_file(folder / fmt::format("node{}/cpulist", node), "");
    const std::tuple<int, const char*, std::uint32_t> caches[] = {
        {1, "Data", core}, {1, "Instruction", cpu}, {2, "Unified", core}, {3, "Unified", node * 2}};
    for (int index = 0; const auto& [level, type, first] : caches) {
      const auto cache = folder / fmt::format("cache/index{}", index++);
      write_file(cache / "level", fmt::format("{}\n", level));
      write_file(cache / "type", fmt::format("{}\n", type));
      write_file(cache / "shared_cpu_list", fmt::format("{},7\n", first));
    }
  }
  return read_topology(cpus, root.path);
}

// Each part as its threads, a colon and its CPUs.
std::string parts_of(const cpu_share& whole, const partition_rule& rule) {
  std::string text;
  for (const cpu_share& part : divide(whole, rule)) {
    text += fmt::format("{}{}:", text.empty() ? "" : " ", part.threads);
    for (const cpu_place& cpu : part.cpus) text += std::to_string(cpu.number);
  }
  return text;
}

TEST(cpu_partition, keeps_together_what_shares_the_most) {
  const std::vector<cpu_place> cpus = two_sockets();
  EXPECT_EQ(partitions_of({cpus, 8}).domains, (std::vector{numa, l3_cache, l2_cache, l1_cache}));
  EXPECT_EQ(partitions_of({cpus, 2}).domains, (std::vector{numa, l3_cache}));
  EXPECT_EQ(partitions_of({cpus, 1}).max_sub_devices, 0U);
  EXPECT_EQ(parts_of({cpus, 8}, {by_affinity, {}, numa}), "4:0415 4:2637");
  EXPECT_EQ(parts_of({cpus, 8}, {by_affinity, {}, l1_cache}), "2:04 2:15 2:26 2:37");
  EXPECT_EQ(parts_of({cpus, 8}, {by_counts, {2, 5}}), "2:04 5:15263");
  EXPECT_EQ(parts_of({cpus, 2}, {equally, {1, 1}}), "1:0415 1:2637");
  EXPECT_EQ(parts_of({{cpus[0], cpus[1]}, 4}, {by_counts, {1, 1, 2}}), "1:0 1:0 2:4");
}

TEST(cpu_partition, has_no_affinity_domain_where_the_system_shows_none) {
  const temporary_folder root;
  const std::uint32_t cpus[] = {3, 5};
  const auto support = partitions_of({read_topology(cpus, root.path), 2});
  EXPECT_TRUE(support.equally);
  EXPECT_TRUE(support.domains.empty());
}

class cpu_sub_devices : public testing::Test {
 protected:
  static inline const partition_rule rule{by_counts, {1, 1, 2}};
  cpu_device cpu{"4"};
  std::vector<std::unique_ptr<spoke::backend::device>> parts = cpu.device->partition(rule);
  std::vector<cpu_share> shares = divide({read_topology(allowed_cpus()), 4}, rule);

  bool is_on_cpus_of(std::size_t part) const {
    return std::ranges::count(shares[part].cpus, static_cast<std::uint32_t>(sched_getcpu()),
                              &cpu_place::number) == 1;
  }
};

TEST_F(cpu_sub_devices, have_threads_of_their_own) {
  std::mutex mutex;
  std::set<std::thread::id> earlier{std::this_thread::get_id()};
  for (std::size_t part = 0; part < parts.size(); ++part) {
    std::set<std::thread::id> used;
    const auto note = [&](call) {
      const std::lock_guard lock(mutex);
      used.insert(std::this_thread::get_id());
      EXPECT_TRUE(is_on_cpus_of(part));
    };
    const auto stream = cpu.context->create_stream(*parts[part]);
    launch(*stream, items(1), brief, [&](call piece) { note(piece); });
    stream->wait(launch(*stream, items(100000), with_loop, [&](call piece) { note(piece); }));
    EXPECT_EQ(parts[part]->info().compute_units, rule.counts[part]);
    EXPECT_LE(used.size(), rule.counts[part]);
    for (const std::thread::id thread : used) EXPECT_TRUE(earlier.insert(thread).second);
  }
}

TEST_F(cpu_sub_devices, finish_streams_that_follow_each_other_in_any_pattern) {
  std::vector<std::unique_ptr<spoke::backend::stream>> streams;
  streams.reserve(2 * parts.size() + 1);
  for (std::size_t i = 0; i < 2 * parts.size(); ++i)
    streams.push_back(cpu.context->create_stream(*parts[i / 2]));
  streams.push_back(cpu.stream());

  std::mt19937 random(7);
  std::size_t latest = 0;
  ticket position = 0;
  int steps = 0;
  for (int step = 0; step < 2000; ++step) {
    const std::size_t next = random() % streams.size();
    streams[next]->follow(*streams[latest], position);
    position = launch(*streams[next], items(1), with_loop, [&, step, part = next / 2](call) {
      EXPECT_EQ(steps++, step);
      EXPECT_TRUE(part == parts.size() || is_on_cpus_of(part));
    });
    latest = next;
  }
  streams[latest]->wait(position);
  EXPECT_EQ(steps, 2000);
}

}  // namespace
