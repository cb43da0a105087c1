// What the shared suite cannot see with one healthy device. CMakeLists.txt sets each suite's
// machine.
#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

class two_devices : public testing::Test {
 protected:
  std::vector<sycl::device> devices = test::devices();
  sycl::queue first{devices.at(0), test::rethrow_first};
  sycl::queue second{devices.at(1), test::rethrow_first};
};

void increment(sycl::queue& queue, int* values, std::size_t count) {
  queue.parallel_for(count, [=](std::size_t i) { ++values[i]; }).wait_and_throw();
}

TEST_F(two_devices, a_queue_copies_and_fills_the_memory_of_either) {
  constexpr std::size_t count = 5'000'003;  // more than one staging buffer
  int* here = sycl::malloc_device<int>(count, first);
  int* there = sycl::malloc_device<int>(count, second);
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);

  sycl::queue ordered(devices[0], sycl::property::queue::in_order());
  ordered.copy(values.data(), there, count);
  ordered.fill(there + 1, std::array{7, 8, 9}, 1);
  ordered.copy(there, here, count).wait();
  increment(first, here, count);
  ordered.copy(here, there, count);
  std::vector<int> found(count);
  ordered.copy(there, found.data(), count).wait_and_throw();

  std::ranges::copy(std::array{7, 8, 9}, values.begin() + 1);
  for (int& each : values) ++each;
  EXPECT_TRUE(found == values);
  sycl::free(here, first);
  sycl::free(there, first);
}

TEST_F(two_devices, events_and_buffers_order_work_across_them) {
  sycl::buffer<int> total(1);
  sycl::host_accessor{total}[0] = 1;
  int* count = sycl::malloc_host<int>(1, first);
  *count = 0;
  sycl::event last;
  for (int round = 0; round < 300; ++round) {  // more events than a pool has
    sycl::queue& queue = round % 2 == 0 ? first : second;
    last = queue.submit([&](sycl::handler& commands) {
      commands.depends_on(last);
      const sycl::accessor value(total, commands);
      commands.single_task([=] { value[0] = (value[0] * 3 + ++*count) % 1009; });
    });
  }
  int want = 1;
  for (int round = 1; round <= 300; ++round) want = (want * 3 + round) % 1009;
  EXPECT_EQ(test::contents(total), std::vector{want});
  sycl::free(count, first);
}

TEST_F(two_devices, allocations_may_exceed_the_drivers_plain_size_and_alignment) {
  const std::size_t memory = devices[0].get_info<sycl::info::device::global_mem_size>();
  void* large = sycl::malloc_device(memory / 2, first);
  EXPECT_NE(large, nullptr);
  EXPECT_EQ(sycl::malloc_device(memory / 2 + 1, first), nullptr);
  void* aligned = sycl::aligned_alloc_shared(1 << 21, 8, first);
  EXPECT_TRUE(aligned != nullptr && reinterpret_cast<std::uintptr_t>(aligned) % (1 << 21) == 0);
  sycl::free(large, first);
  sycl::free(aligned, first);
}

TEST_F(two_devices, profiling_times_are_on_the_hosts_clock) {
  const auto now = [] {
    return static_cast<std::uint64_t>(
        std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
  };
  sycl::queue timed(devices[0], sycl::property::queue::enable_profiling());
  constexpr std::size_t bytes = 32 << 20;
  void* memory = sycl::malloc_device(bytes, timed);
  const std::uint64_t before = now();
  sycl::event filled = timed.memset(memory, 1, bytes);
  filled.wait();
  const std::uint64_t after = now();
  const auto start = filled.get_profiling_info<sycl::info::event_profiling::command_start>();
  const auto end = filled.get_profiling_info<sycl::info::event_profiling::command_end>();
  EXPECT_GE(start, before);
  EXPECT_GT(end - start, 100'000U);  // no memory takes 32 MiB faster
  EXPECT_LE(end, after + (after - before));
  sycl::free(memory, timed);
}

using peers = two_devices;
using strangers = two_devices;

TEST_F(peers, a_kernel_may_use_the_others_memory_once_access_is_on) {
  ASSERT_TRUE(devices[0].ext_oneapi_can_access_peer(devices[1]));
  devices[0].ext_oneapi_enable_peer_access(devices[1]);
  int* there = sycl::malloc_device<int>(1, second);
  int found = 0;
  first.fill(there, 4, 1).wait();
  increment(first, there, 1);
  first.copy(there, &found, 1).wait();
  EXPECT_EQ(found, 5);
  devices[0].ext_oneapi_disable_peer_access(devices[1]);
  sycl::free(there, second);
}

TEST_F(strangers, are_no_peers) { EXPECT_FALSE(devices[0].ext_oneapi_can_access_peer(devices[1])); }

TEST(tiles, each_runs_kernels_in_its_parents_context_and_in_its_own) {
  const sycl::device whole = test::devices().front();
  const auto parts =
      whole.create_sub_devices<sycl::info::partition_property::partition_by_affinity_domain>(
          sycl::info::partition_affinity_domain::next_partitionable);
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(parts[0].get_info<sycl::info::device::max_compute_units>() * 2,
            whole.get_info<sycl::info::device::max_compute_units>());
  for (const sycl::context& context : {sycl::context(whole), sycl::context(parts)}) {
    sycl::queue one(context, parts[0]);
    sycl::queue other(context, parts[1]);
    int* here = sycl::malloc_device<int>(1, one);
    int* there = sycl::malloc_shared<int>(1, other);
    one.fill(here, 1, 1).wait();
    increment(one, here, 1);
    other.copy(here, there, 1).wait();
    increment(other, there, 1);
    EXPECT_EQ(*there, 3);
    sycl::free(here, context);
    sycl::free(there, context);
  }
}

TEST(no_fp64, a_kernel_with_doubles_is_refused_and_others_run) {
  sycl::queue queue;
  EXPECT_FALSE(queue.get_device().has(sycl::aspect::fp64));
  EXPECT_EQ(queue.get_device().get_info<sycl::info::device::version>(), "1.4");
  int* value = sycl::malloc_shared<int>(1, queue);
  *value = 1;
  EXPECT_TRUE(test::throws(sycl::errc::kernel_not_supported, {"fp64"}, [&] {
    queue.single_task([=] { *value = static_cast<int>(*value * 1.000000001); });
  }));
  increment(queue, value, 1);
  EXPECT_EQ(*value, 2);
  sycl::free(value, queue);
}

TEST(lost, waits_end_and_say_so) {
  sycl::queue queue(test::rethrow_first);
  int* value = sycl::malloc_shared<int>(1, queue);
  increment(queue, value, 1);
  EXPECT_TRUE(test::throws(sycl::errc::kernel, {"DEVICE_LOST", "Restart"},
                           [&] { increment(queue, value, 1); }));
  EXPECT_TRUE(
      test::throws(sycl::errc::runtime, {"DEVICE_LOST"}, [&] { increment(queue, value, 1); }));
  sycl::free(value, queue);
}

}  // namespace
