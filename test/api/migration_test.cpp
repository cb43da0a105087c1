// Buffers and dependencies across the CPU and two simulated GPUs.
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <thread>

#include "api/random_program.hpp"
#include "api/simulated_gpus.hpp"
#include "api/support.hpp"

namespace {

using ints = std::vector<int>;
using test::simulated_gpus;

class migration : public testing::Test {
 protected:
  static void SetUpTestSuite() { unsetenv("ONEAPI_DEVICE_SELECTOR"); }

  // A host thread may still be releasing an earlier test's memory.
  void SetUp() override { wait_until_memory_is_released(); }

  static void wait_until_memory_is_released() {
    for (std::size_t live; (live = simulated_gpus.live_allocations) != 0;)
      simulated_gpus.live_allocations.wait(live);
  }

  static void fill(sycl::queue& queue, sycl::buffer<int>& buffer, int value) {
    queue.fill(sycl::accessor(buffer, sycl::write_only, sycl::no_init), value);
  }

  std::size_t bytes_copied() const { return simulated_gpus.bytes_copied - copied_before; }

  std::vector<sycl::device> gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
  sycl::queue gpu{gpus.at(0)};
  sycl::queue other_gpu{gpus.at(1)};
  sycl::queue cpu{sycl::cpu_selector_v};
  std::size_t copied_before = simulated_gpus.bytes_copied;
};

TEST_F(migration, gpus_are_listed_first_and_preferred) {
  EXPECT_EQ(sycl::device::get_devices().front(), gpus[0]);
  EXPECT_EQ(sycl::device(), gpus[0]);
  EXPECT_EQ(gpu.get_context(), other_gpu.get_context());
}

TEST_F(migration, contexts_refuse_strange_devices) {
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"different platforms"},
                           [&] { const sycl::context mixed({gpus[0], cpu.get_device()}); }));
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"not one of the context's"},
                           [&] { const sycl::queue stray(sycl::context(gpus[0]), gpus[1]); }));
}

TEST_F(migration, a_bound_buffer_stays_with_the_devices_of_its_context) {
  sycl::buffer<int> buffer(1, sycl::property::buffer::context_bound(sycl::context(gpus[0])));
  fill(gpu, buffer, 1);
  EXPECT_TRUE(
      test::throws(sycl::errc::invalid, {"context_bound"}, [&] { fill(other_gpu, buffer, 2); }));
  EXPECT_EQ(test::contents(buffer), ints{1});
}

TEST_F(migration, a_gpu_sees_what_the_program_writes_under_the_mutex) {
  ints data(4);
  ints seen(4);
  std::mutex mutex;
  sycl::buffer buffer(data, sycl::property::buffer::use_mutex(mutex));
  gpu.fill(sycl::accessor(buffer), 1).wait();
  {
    const std::lock_guard lock(mutex);
    data[2] += 5;
  }
  gpu.copy(sycl::accessor(buffer, sycl::read_only), seen.data()).wait();
  EXPECT_EQ(seen, (ints{1, 1, 6, 1}));
}

TEST_F(migration, usm_refuses_what_it_cannot_give) {
  using allocator = sycl::usm_allocator<int, sycl::usm::alloc::shared>;
  EXPECT_TRUE(test::throws(sycl::errc::invalid, {"not one of the context's"},
                           [&] { allocator(cpu.get_context(), gpus[0]); }));
  EXPECT_TRUE(test::throws(sycl::errc::memory_allocation, {"usm_allocator"},
                           [&] { allocator(cpu).allocate(SIZE_MAX / 2); }));
}

TEST_F(migration, contents_move_only_when_they_are_needed) {
  ints data(100, 1);
  ints seen(100);
  {
    sycl::buffer buffer(data);
    gpu.copy(sycl::accessor(buffer, sycl::read_only), seen.data()).wait();
    gpu.copy(sycl::accessor(buffer, sycl::read_only), seen.data()).wait();
    EXPECT_EQ(test::contents(buffer), data);
    EXPECT_EQ(bytes_copied(), 3 * 400U);  // one upload, and the two copies that were asked for
    fill(other_gpu, buffer, 2);
    EXPECT_EQ(bytes_copied(), 3 * 400U);
  }
  EXPECT_EQ(bytes_copied(), 4 * 400U);
  EXPECT_EQ(seen, ints(100, 1));
  EXPECT_EQ(data, ints(100, 2));
  EXPECT_EQ(simulated_gpus.live_allocations, 0U);
}

// Made before the driver starts, and so destroyed after it has shut down.
struct early_object {
  ~early_object() {
    if (!buffer) return;
    buffer.reset();
    std::fprintf(stderr, "wrote back %d", value);
  }

  int value = 1;
  std::optional<sycl::buffer<int>> buffer;
} early;

TEST_F(migration, a_buffer_that_outlives_the_driver_keeps_its_contents) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [&] {
    fill(gpu, early.buffer.emplace(&early.value, 1), 42);
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "wrote back 42");
}

TEST_F(migration, contents_go_straight_to_a_peer) {
  sycl::buffer<int> buffer(100);
  const auto bytes_to_move = [&](sycl::queue& from, sycl::queue& to, int value) {
    fill(from, buffer, value);
    const std::size_t before = bytes_copied();
    ints seen(100);
    to.copy(sycl::accessor(buffer, sycl::read_only), seen.data()).wait();
    EXPECT_EQ(seen, ints(100, value));
    return bytes_copied() - before - 400;
  };
  gpus[0].ext_oneapi_enable_peer_access(gpus[1]);
  EXPECT_EQ(bytes_to_move(gpu, other_gpu, 1), 400U);
  EXPECT_EQ(bytes_to_move(other_gpu, gpu, 2), 400U);
  gpus[0].ext_oneapi_disable_peer_access(gpus[1]);
  EXPECT_EQ(bytes_to_move(gpu, other_gpu, 3), 800U);
}

TEST_F(migration, const_data_is_never_written) {
  const ints data(8, 1);
  sycl::buffer buffer(data.data(), sycl::range(8));
  sycl::buffer<int> half(buffer, 4, 4);
  fill(gpu, half, 2);
  other_gpu.fill(sycl::accessor(buffer, sycl::range(1), sycl::id(7)), 3);
  EXPECT_EQ(test::contents(buffer), (ints{1, 1, 1, 1, 2, 2, 2, 3}));
  EXPECT_EQ(data, ints(8, 1));
}

TEST_F(migration, update_host_brings_the_contents_back) {
  ints data(4, 1);
  sycl::buffer buffer(data);
  fill(gpu, buffer, 2);
  other_gpu.update_host(sycl::accessor(buffer, sycl::read_only)).wait();
  EXPECT_EQ(data, ints(4, 2));
}

TEST_F(migration, a_buffer_that_does_not_fit_is_refused_and_stays_usable) {
  sycl::buffer<int> buffer(test::simulated_gpu_bytes);
  EXPECT_TRUE(test::throws(sycl::errc::memory_allocation, {"simulated GPU", "4194304"},
                           [&] { fill(gpu, buffer, 1); }));
  gpu.wait();
  fill(cpu, buffer, 2);
  EXPECT_EQ(test::contents(buffer).back(), 2);
}

TEST_F(migration, events_order_work_across_queues_contexts_and_backends) {
  sycl::queue apart(sycl::context(gpus[0]), gpus[0]);
  ints cells(5);
  sycl::event last = gpu.fill(cells.data(), 7, 1);
  int* from = cells.data();
  for (sycl::queue* next : {&other_gpu, &apart, &cpu, &gpu}) {
    last = next->copy(from, from + 1, 1, last);
    ++from;
  }
  last.wait();
  EXPECT_EQ(cells, ints(5, 7));
}

TEST_F(migration, a_wait_list_has_each_unfinished_dependency) {
  ints cells(2);
  sycl::buffer<int> buffer(1);
  const sycl::event direct = gpu.fill(cells.data(), 1, 1);
  const sycl::event planned = gpu.fill(sycl::accessor(buffer), 2);
  const sycl::event last = gpu.fill(&cells[1], 3, 1, {direct, planned, sycl::event()});
  const std::vector<sycl::event> list = last.get_wait_list();
  EXPECT_EQ(list.size(), 2U);
  EXPECT_EQ(list.at(0), direct);
  list.at(1).wait();
  EXPECT_TRUE(test::is_complete(planned));
  EXPECT_FALSE(test::is_complete(last));
  last.wait();
}

TEST_F(migration, free_waits_for_the_device) {
  int* memory = sycl::malloc_device<int>(1, gpu);
  int result = 0;
  other_gpu.copy(memory, &result, 1, gpu.fill(memory, 7, 1));
  sycl::free(memory, gpu);
  EXPECT_EQ(result, 7);
}

TEST_F(migration, memory_outlives_work_that_is_held_back_and_no_longer) {
  ints results(2);
  {
    const test::gate gate(gpu);
    int* memory = sycl::malloc_device<int>(1, gpu);
    gpu.copy(memory, results.data(), 1, gpu.fill(memory, 7, 1, gate.event));
    sycl::free(memory, gpu);

    sycl::buffer<int> buffer(1);
    fill(gpu, buffer, 8);
    gpu.submit([&](sycl::handler& commands) {
      commands.depends_on(gate.event);
      commands.copy(sycl::accessor(buffer, commands, sycl::read_only), &results[1]);
    });
  }
  gpu.wait();
  EXPECT_EQ(results, (ints{7, 8}));
  wait_until_memory_is_released();
}

TEST_F(migration, random_programs_on_shared_queues_give_the_results_of_running_in_order) {
  const sycl::queue in_order(gpus[0], sycl::property::queue::in_order());
  const sycl::queue apart(sycl::context(gpus[0]), gpus[0]);
  std::vector<std::jthread> threads;
  for (const unsigned first_seed : {0, 100, 200})
    threads.emplace_back([&, first_seed] {
      for (unsigned seed = first_seed; seed < first_seed + 40; ++seed) {
        SCOPED_TRACE(seed);
        test::random_program<false>(seed, {gpu, other_gpu, cpu, in_order, apart}).run();
      }
    });
}

}  // namespace
