#include <sched.h>

#include <cstring>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

#include "backends/cpu/cgroup.hpp"
#include "backends/fixtures.hpp"

namespace {

using namespace test;
using spoke::error_kind;
using spoke::backend::memory_kind;

TEST(cgroup, gives_the_tightest_limits_on_the_way_down_to_the_process) {
  constexpr std::uint64_t none = UINT64_MAX;
  const char* const version_2 = "30 25 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n";
  struct row {
    const char* name;
    const char* memberships;
    const char* mounts;
    std::vector<std::pair<const char*, const char*>> files;
    std::uint64_t cpus, memory_bytes;
  };
  const row rows[] = {
      {"no groups", "", "", {}, none, none},
      {"no limit",
       "0::/a\n",
       version_2,
       {{"a/cpu.max", "max 100000\n"}, {"a/memory.max", "max\n"}},
       none,
       none},
      {"nested, with a fraction",
       "0::/a/b:c\n",
       version_2,
       {{"a/cpu.max", "250000 100000\n"},
        {"a/b:c/cpu.max", "800000 100000\n"},
        {"a/b:c/memory.max", "4096\n"},
        {"other/cpu.max", "100000 100000\n"}},
       3,
       4096},
      {"a namespace", "0::/\n", version_2, {{"cpu.max", "5000 100000\n"}}, 1, none},
      {"version 1 in a container",
       "5:cpuset:/x\n4:cpu,cpuacct:/docker/id/job\n3:memory:/docker/id\n0::/\n",
       "1 0 0:1 /docker/id /sys/fs/cgroup/c\\040p rw - cgroup cgroup rw,cpu,cpuacct\n"
       "2 0 0:2 /docker/id /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n",
       {{"c p/cpu.cfs_quota_us", "-1\n"},
        {"c p/cpu.cfs_period_us", "100000\n"},
        {"c p/job/cpu.cfs_quota_us", "200000\n"},
        {"c p/job/cpu.cfs_period_us", "50000\n"},
        {"memory/memory.limit_in_bytes", "1048576\n"}},
       4,
       1 << 20},
      {"nonsense", "0::/a\n:\n", version_2, {{"a/cpu.max", "100 0\n"}}, none, none}};
  for (const row& r : rows) {
    const temporary_folder root;
    write_file(root.path / "proc/self/cgroup", r.memberships);
    write_file(root.path / "proc/self/mountinfo", r.mounts);
    for (const auto& [file, text] : r.files) write_file(root.path / "sys/fs/cgroup" / file, text);
    const spoke::cpu::cgroup_limits limits = spoke::cpu::read_cgroup_limits(root.path);
    EXPECT_EQ(limits.cpus, r.cpus) << r.name;
    EXPECT_EQ(limits.memory_bytes, r.memory_bytes) << r.name;
  }
}

TEST(cpu_discovery, starts_no_thread) {
  const auto count_threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  const auto before = count_threads();
  const cpu_device cpu("4");
  const auto stream = cpu.stream();
  EXPECT_LE(count_threads(), before);
}

TEST(cpu_discovery, counts_only_the_cpus_in_the_affinity_mask) {
  cpu_set_t original, one;
  ASSERT_EQ(sched_getaffinity(0, sizeof original, &original), 0);
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  EXPECT_EQ(cpu_device().device->info().compute_units, 1U);
  EXPECT_EQ(cpu_device(" 12\r\n").device->info().compute_units, 12U);
  sched_setaffinity(0, sizeof original, &original);
}

TEST(cpu_discovery, takes_the_target_from_the_settings) {
  const setting isa("SPOKE_CPU_ISA", " SSE2 ");
  const setting vectorize("SPOKE_CPU_VECTORIZE", "off");
  const cpu_device cpu;
  EXPECT_EQ(cpu.device->target().architecture, "x86-64");
  EXPECT_EQ(cpu.device->info().vector_bytes, 16U);
  EXPECT_FALSE(cpu.device->target().vectorize);
  EXPECT_CONTAINS(cpu.device->target().identity, "glibc 2.");
}

TEST(cpu_discovery, quotes_a_wrong_setting) {
  for (const char* count : {"0", "-1", "2.5", "many", "99999999999999999999"})
    EXPECT_CONTAINS(message_of(error_kind::invalid, [&] { const cpu_device cpu(count); }),
                    std::string("SPOKE_CPU_THREADS is '") + count);
  const setting isa("SPOKE_CPU_ISA", "neon");
  EXPECT_CONTAINS(message_of(error_kind::invalid, [] { const cpu_device cpu; }), "'neon'");
}

TEST(cpu_memory, is_aligned_and_usable_at_every_size) {
  const cpu_device cpu;
  for (const std::size_t bytes : {1, 65535, 65536, 2 << 20, (3 << 20) + 1})
    for (const std::size_t alignment : {1, 256, 8192, 4 << 20}) {
      void* const memory = cpu.context->allocate(cpu.device, memory_kind::shared, bytes, alignment);
      ASSERT_NE(memory, nullptr);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % std::max<std::size_t>(alignment, 64),
                0U);
      std::memset(memory, 0xff, bytes);
      cpu.context->release(cpu.device, memory_kind::shared, memory, bytes);
    }
}

TEST(cpu_memory, starts_equal_arrays_in_different_cache_sets) {
  const cpu_device cpu;
  for (const std::size_t bytes : {256 << 10, 64 << 20}) {
    std::vector<void*> arrays(8);
    std::set<std::uintptr_t> offsets;
    for (void*& array : arrays) {
      array = cpu.context->allocate(cpu.device, memory_kind::device, bytes, 4);
      offsets.insert(reinterpret_cast<std::uintptr_t>(array) % 4096);
    }
    EXPECT_EQ(offsets.size(), arrays.size());
    for (void* array : arrays) cpu.context->release(cpu.device, memory_kind::device, array, bytes);
  }
}

TEST(cpu_memory, is_null_for_an_impossible_request) {
  const cpu_device cpu;
  for (const std::size_t bytes : {cpu.device->info().global_memory_bytes + 1, SIZE_MAX})
    EXPECT_EQ(cpu.context->allocate(nullptr, memory_kind::host, bytes, 1), nullptr);
  for (const std::size_t bytes : {1, 1 << 20})
    EXPECT_EQ(cpu.context->allocate(nullptr, memory_kind::host, bytes, SIZE_MAX / 2 + 1), nullptr);
}

}  // namespace
