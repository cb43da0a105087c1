// Many threads at once, and host tasks that block, throw or submit.
#include <barrier>
#include <latch>
#include <thread>

#include "api/random_program.hpp"
#include "reliability/support.hpp"

namespace {

using ints = std::vector<int>;
using sycl::errc;
using sycl::property::queue::in_order;
using test::run_on_host;

void on_threads(unsigned count, const std::function<void(unsigned)>& body) {
  std::barrier start(count);
  std::vector<std::jthread> threads(count);
  for (unsigned index = 0; index < count; ++index)
    threads[index] = std::jthread([&, index] {
      start.arrive_and_wait();
      body(index);
    });
}

using threads_test = test::on_every_device;

TEST_P(threads_test, share_a_buffer_from_the_first_launch_of_its_kernel) {
  const sycl::context fresh(device);
  sycl::queue common(fresh, device);
  sycl::buffer<int> buffer(64);
  common.fill(sycl::accessor(buffer), 0);
  on_threads(8, [&](unsigned index) {
    sycl::queue own(fresh, device, in_order());
    for (int round = 0; round < 20; ++round) {
      test::add(index % 2 == 0 ? common : own, buffer, 1);
      if (round % 5 != 0) continue;
      const sycl::host_accessor values(buffer);
      EXPECT_EQ(values[0], values[63]);
      for (int& each : values) each += 1000;
    }
  });
  EXPECT_EQ(test::contents(buffer), ints(64, 8 * (20 + 4 * 1000)));
}

// Each step combines two cells into a third, after the earlier steps that conflict with it.
TEST_P(threads_test, random_graphs_of_events_give_the_results_of_running_in_order) {
  constexpr unsigned cell_count = 8;
  constexpr unsigned thread_count = 3;
  auto* const all_cells = shared<unsigned>(cell_count * thread_count);
  std::array queues{queue, sycl::queue(device), sycl::queue(device, in_order()),
                    sycl::queue(device, sycl::property::queue::enable_profiling())};
  // The host may touch shared memory while kernels run only on such a device.
  const bool has_host_steps = device.has(sycl::aspect::usm_atomic_shared_allocations);
  on_threads(thread_count, [&](unsigned seed) {
    std::mt19937 random(seed);
    unsigned* const cells = all_cells + seed * cell_count;
    std::array<unsigned, cell_count> want{};
    std::array<sycl::event, cell_count> writers;
    std::array<std::vector<sycl::event>, cell_count> readers;
    for (unsigned step = 0; step < 400; ++step) {
      sycl::queue& target = queues[random() % queues.size()];
      const unsigned from = random() % cell_count;
      const unsigned to = (from + 1 + random() % (cell_count - 1)) % cell_count;
      std::vector<sycl::event> after = std::exchange(readers[to], {});
      after.insert(after.end(), {writers[from], writers[to]});
      const auto mix = [=] { cells[to] = cells[to] * 31 + cells[from] + step; };
      const unsigned choice = random() % 8;
      want[to] = choice == 0 ? want[from] : want[to] * 31 + want[from] + step;
      writers[to] = choice == 0                    ? target.copy(cells + from, cells + to, 1, after)
                    : choice < 3 && has_host_steps ? run_on_host(target, mix, after)
                                                   : target.single_task(after, mix);
      readers[from].push_back(writers[to]);
    }
    std::array<unsigned, cell_count> found{};
    queue.copy(cells, found.data(), cell_count, std::vector(writers.begin(), writers.end())).wait();
    EXPECT_EQ(found, want) << "seed " << seed;
  });
}

TEST(threads, random_programs_across_all_devices_give_the_results_of_running_in_order) {
  std::vector<sycl::queue> queues;
  for (const sycl::device& device : test::devices()) {
    queues.emplace_back(device, test::rethrow_first);
    queues.emplace_back(device, test::rethrow_first, in_order());
    queues.emplace_back(sycl::context(device), device, test::rethrow_first);
  }
  on_threads(3, [&](unsigned index) {
    for (unsigned seed = index * 100; seed < index * 100 + 20; ++seed) {
      SCOPED_TRACE(seed);
      test::random_program<true>(seed, queues).run();
    }
  });
  for (sycl::queue& each : queues) each.wait_and_throw();
}

TEST_P(threads_test, a_host_task_that_throws_holds_nothing_back) {
  sycl::queue ordered(device, test::rethrow_first, in_order());
  sycl::buffer<int> buffer(1);
  ordered.submit([&](sycl::handler& commands) {
    const sycl::accessor value(buffer, commands);
    commands.host_task([=] {
      value[0] = 1;
      throw std::range_error("halfway");
    });
  });
  test::add(ordered, buffer, 1);
  EXPECT_THROW(ordered.wait_and_throw(), std::range_error);
  EXPECT_EQ(test::contents(buffer), ints{2});
}

TEST_P(threads_test, a_host_task_is_told_of_each_wait_that_could_never_end) {
  sycl::queue ordered(device, in_order());
  sycl::buffer<int> buffer(1);
  ordered.submit([&](sycl::handler& commands) {
    const sycl::accessor value(buffer, commands);
    commands.host_task([&, value] {
      const std::function<void()> waits[] = {
          [&] { run_on_host(ordered, [] {}).wait(); }, [&] { test::add(queue, buffer, 1).wait(); },
          [&] { queue.wait(); }, [&] { const sycl::host_accessor same(buffer); }};
      for (const auto& wait : waits) EXPECT_TRUE(test::throws(errc::invalid, {"host task"}, wait));
      value[0] = 10;
    });
  });
  EXPECT_EQ(test::contents(buffer).front() / 10, 1);
  ordered.wait();
  EXPECT_EQ(test::contents(buffer), ints{11});
}

SPOKE_TEST_ON_EVERY_DEVICE(threads_test);

TEST(threads, hundreds_of_host_tasks_may_each_wait_for_one_that_it_submits) {
  constexpr int count = 300;
  sycl::queue queue(test::native_cpu());
  std::latch all_started(count);
  std::atomic<int> finished = 0;
  for (int i = 0; i < count; ++i)
    run_on_host(queue, [&] {
      all_started.arrive_and_wait();
      run_on_host(queue, [&] { ++finished; }).wait();
    });
  queue.wait();
  EXPECT_EQ(finished, count);
}

}  // namespace
