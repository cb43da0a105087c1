// Launches, ordering, host tasks, events and asynchronous errors.
#include <latch>
#include <thread>

#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

using sycl::errc;
using sycl::handler;
using sycl::property::queue::in_order;

// Appends a digit, so that the number shows the order of the kernels.
struct append {
  int* number;
  int digit;
  void operator()() const { *number = *number * 10 + digit; }
  void operator()(sycl::id<1>) const { (*this)(); }
};

struct count_items {
  int* count;
  template <typename Item>
  void operator()(Item) const {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*count)++;
  }
};

using queue_test = test::on_every_device;

TEST_P(queue_test, parallel_for_takes_numbers_lists_and_ranges) {
  int* count = shared<int>(1);
  const count_items kernel{count};
  std::vector<sycl::event> after{queue.parallel_for(1, kernel)};
  after.push_back(queue.parallel_for({2, 5}, after[0], kernel));
  queue.parallel_for(sycl::range(4, 5, 5), after, kernel);
  queue.parallel_for(sycl::nd_range<1>(1000, 10), {after[0], after[1]}, kernel);
  queue.submit([&](handler& commands) { commands.parallel_for(10000L, kernel); });
  queue.submit([&](handler& commands) { commands.parallel_for({100, 1000}, kernel); });
  queue.wait();
  EXPECT_EQ(*count, 111111);
}

TEST_P(queue_test, kernels_take_their_item_by_any_reference) {
  int* cells = shared<int>(4);
  queue.parallel_for(1, [=](auto& i) { cells[i] = 1; });
  queue.parallel_for(1, [=](sycl::item<1>&& i) { cells[i + 1] = 2; });
  queue.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>&) { cells[2] = 3; });
  queue.parallel_for(2, sycl::reduction(cells + 3, sycl::plus<>()),
                     [](auto&, auto& sum) { sum += 2; });
  queue.wait();
  EXPECT_EQ(std::vector(cells, cells + 4), (std::vector{1, 2, 3, 4}));
}

TEST_P(queue_test, a_refused_launch_leaves_the_queue_usable) {
  int* count = shared<int>(1);
  const count_items kernel{count};
  const std::size_t most = device.get_info<sycl::info::device::max_work_group_size>();
  EXPECT_TRUE(
      test::throws(errc::nd_range, {"count_items", std::to_string(most), std::to_string(most + 1)},
                   [&] { queue.parallel_for(sycl::nd_range<1>(most + 1, most + 1), kernel); }));
  EXPECT_TRUE(test::throws(errc::nd_range, {"negative"}, [&] { queue.parallel_for(-1, kernel); }));
  for (const std::size_t elements : {std::size_t{1} << 24, SIZE_MAX / 4 + 2})
    EXPECT_TRUE(test::throws(errc::memory_allocation, {"local memory"}, [&] {
      queue.submit([&](handler& commands) {
        const sycl::local_accessor<int> tile(elements, commands);
        commands.parallel_for(sycl::nd_range<1>(1, 1), kernel);
      });
    }));
  EXPECT_TRUE(test::throws(errc::invalid, {"one action"}, [&] {
    queue.submit([&](handler& commands) {
      commands.parallel_for(1, kernel);
      commands.memset(count, 1, 1);
    });
  }));
  queue.parallel_for(sycl::nd_range<1>(most, most), kernel).wait();
  EXPECT_EQ(*count, static_cast<int>(most));
}

// On other devices, a driver holds private variables and sets this limit.
using native_cpu_queue_test = test::on_every_device;

std::vector<sycl::device> native_cpus() {
  std::vector<sycl::device> found = test::devices();
  std::erase_if(found, [](const sycl::device& each) {
    return each.get_backend() != sycl::backend::native_cpu;
  });
  return found;
}

INSTANTIATE_TEST_SUITE_P(on, native_cpu_queue_test, testing::ValuesIn(native_cpus()),
                         test::label_of);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(native_cpu_queue_test);

TEST_P(native_cpu_queue_test, private_arrays_that_outgrow_memory_are_refused_at_submission) {
  int* result = shared<int>(1);
  EXPECT_TRUE(test::throws(errc::memory_allocation, {"private variables", "at most"}, [&] {
    queue.parallel_for(sycl::nd_range<1>(8192, 8192), [=](sycl::nd_item<1> item) {
      volatile int own[1 << 28];
      own[item.get_local_id(0)] = 1;
      item.barrier();
      *result = own[*result];
    });
  }));
  queue.single_task([=] { *result = 7; }).wait_and_throw();
  EXPECT_EQ(*result, 7);
}

TEST_P(queue_test, work_that_is_held_back_blocks_nothing_else) {
  int* numbers = shared<int>(2);
  test::gate gate(queue);
  const sycl::event empty = queue.parallel_for(0, gate.event, append{numbers, 9});
  const sycl::event held = queue.single_task(empty, append{numbers, 1});
  queue.single_task(append{numbers + 1, 2}).wait();
  EXPECT_FALSE(test::is_complete(held));
  EXPECT_EQ(held.get_wait_list(), std::vector{empty});
  EXPECT_EQ(std::pair(numbers[0], numbers[1]), std::pair(0, 2));
  gate.open();
  held.wait();
  EXPECT_TRUE(test::is_complete(gate.event));
  EXPECT_EQ(numbers[0], 1);
}

TEST_P(queue_test, an_in_order_queue_orders_kernels_and_host_tasks) {
  int* number = shared<int>(1);
  sycl::queue ordered(device, in_order());
  ordered.single_task(append{number, 1});
  test::gate gate(ordered);
  ordered.single_task(append{number, 2});
  ordered.submit([&](handler& commands) { commands.host_task(append{number, 3}); });
  ordered.single_task(append{number, 4});
  gate.open();
  ordered.single_task(append{number, 5});
  ordered.wait();
  EXPECT_EQ(*number, 12345);
}

TEST_P(queue_test, events_order_work_on_all_devices) {
  int* number = shared<int>(1);
  int copy = 0;
  int seen = 0;
  sycl::queue second(device);
  sycl::queue apart(sycl::context(test::devices().back()), test::devices().back());
  sycl::event last = queue.single_task(append{number, 1});
  last = second.single_task(last, append{number, 2});
  last = queue.copy(number, &copy, 1, last);
  apart.copy(&copy, &seen, 1, last).wait();
  EXPECT_EQ(seen, 12);
}

TEST_P(queue_test, independent_host_tasks_run_at_once) {
  constexpr int tasks = 12;
  std::latch all_started(tasks);
  std::atomic<int> finished = 0;
  for (int i = 0; i < tasks; ++i)
    queue.submit([&](handler& commands) {
      commands.host_task([&, one = std::make_unique<int>(1)](sycl::interop_handle) {
        all_started.arrive_and_wait();
        finished += *one;
      });
    });
  queue.wait();
  EXPECT_EQ(finished, tasks);
}

TEST_P(queue_test, a_long_held_chain_runs_without_a_wait_or_deep_recursion) {
  int* number = shared<int>(1);
  std::latch done(1);
  test::gate gate(queue);
  sycl::event last = gate.event;
  for (int i = 0; i < 50000; ++i) last = queue.parallel_for(0, last, append{number, 9});
  last = queue.single_task(last, append{number, 1});
  queue.submit([&](handler& commands) {
    commands.depends_on(last);
    commands.host_task([&] { done.count_down(); });
  });
  gate.open();
  done.wait();
  EXPECT_EQ(*number, 1);
}

TEST_P(queue_test, threads_share_a_queue) {
  int* count = shared<int>(1);
  {
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads)
      thread = std::jthread([&] {
        for (int i = 0; i < 250; ++i) queue.parallel_for(2, count_items{count});
      });
  }
  queue.wait();
  EXPECT_EQ(*count, 2000);
}

TEST_P(queue_test, each_asynchronous_error_reaches_the_nearest_handler_once) {
  std::size_t by_context = 0;
  std::size_t by_queue = 0;
  const sycl::context context(device, [&](sycl::exception_list all) { by_context += all.size(); });
  const auto fail = [](handler& commands) { commands.host_task([] { throw 1; }); };
  {
    sycl::queue plain(context, device);
    sycl::queue own(context, device, [&](sycl::exception_list all) { by_queue += all.size(); });
    plain.submit(fail).wait_and_throw();
    own.submit(fail);
    own.submit(fail);
    own.wait();
    EXPECT_EQ(by_queue, 0U);
    own.throw_asynchronous();
    own.throw_asynchronous();
    EXPECT_EQ(by_queue, 2U);
    own.submit(fail).wait();
  }
  EXPECT_EQ(std::pair(by_context, by_queue), std::pair(1UL, 3UL));
}

TEST_P(queue_test, an_event_also_reports_the_errors_of_the_queues_that_it_followed) {
  std::size_t reported = 0;
  const auto count = [&](const sycl::exception_list& all) { reported += all.size(); };
  const auto fail = [](handler& commands) { commands.host_task([] { throw 1; }); };
  sycl::queue first(device, count);
  sycl::queue second(device, count);
  sycl::queue unrelated(device, count);
  unrelated.submit(fail).wait();
  queue.memset(nullptr, 0, 0, second.memset(nullptr, 0, 0, first.submit(fail))).wait_and_throw();
  EXPECT_EQ(reported, 1U);
}

TEST_P(queue_test, a_wait_list_has_unfinished_commands_that_share_a_buffer) {
  sycl::buffer<int> buffer(1);
  test::gate gate(queue);
  const sycl::event first = queue.submit([&](handler& commands) {
    commands.depends_on(gate.event);
    commands.fill(sycl::accessor(buffer, commands), 1);
  });
  const sycl::event second = queue.fill(sycl::accessor(buffer), 2);
  EXPECT_EQ(first.get_wait_list(), std::vector{gate.event});
  EXPECT_EQ(second.get_wait_list(), std::vector{first});
  EXPECT_NE(sycl::event(), sycl::event());
}

TEST_P(queue_test, becomes_empty_without_a_wait) {
  int* number = shared<int>(1);
  EXPECT_TRUE(queue.khr_empty());
  test::gate gate(queue);
  queue.single_task(gate.event, append{number, 1});
  EXPECT_FALSE(queue.khr_empty());
  gate.open();
  queue.khr_flush();
  while (!queue.khr_empty()) std::this_thread::yield();
  EXPECT_EQ(*number, 1);
}

TEST_P(queue_test, the_secondary_queue_takes_only_what_the_first_refuses) {
  const auto limit_of = [](const sycl::device& each) {
    return each.get_info<sycl::info::device::max_work_group_size>();
  };
  sycl::queue widest(std::ranges::max(test::devices(), {}, limit_of),
                     sycl::property::queue::enable_profiling());
  int calls = 0;
  const auto submit = [&](std::size_t items) {
    return queue.submit(
        [&](handler& commands) {
          ++calls;
          commands.parallel_for(sycl::nd_range<1>(items, items), [](sycl::nd_item<1>) {});
        },
        widest);
  };
  const auto went_to_secondary = [](const sycl::event& event) {
    return !test::throws(errc::invalid, {}, [&] {
      event.get_profiling_info<sycl::info::event_profiling::command_end>();
    });
  };
  const std::size_t most = limit_of(widest.get_device());
  EXPECT_FALSE(went_to_secondary(submit(1)));
  EXPECT_EQ(bool(went_to_secondary(submit(most))), most > limit_of(device));
  EXPECT_TRUE(test::throws(errc::nd_range, {"secondary queue"}, [&] { submit(most + 1); }));
  EXPECT_EQ(calls, 3);
}

TEST_P(queue_test, a_host_task_s_start_is_known_while_it_runs) {
  using namespace sycl::info::event_profiling;
  sycl::queue profiled(device, sycl::property::queue::enable_profiling());
  test::gate gate(profiled);
  const std::uint64_t start = gate.event.get_profiling_info<command_start>();
  gate.open();
  EXPECT_LT(start, gate.event.get_profiling_info<command_end>());
  EXPECT_EQ(start, gate.event.get_profiling_info<command_start>());
}

TEST_P(queue_test, a_host_task_that_waits_for_its_own_queue_is_told_so) {
  queue.submit([&](handler& commands) { commands.host_task([&] { queue.wait(); }); });
  EXPECT_TRUE(test::throws(errc::invalid, {"own queue"}, [&] { queue.wait_and_throw(); }));
}

TEST_P(queue_test, profiled_times_are_in_order) {
  using namespace sycl::info::event_profiling;
  int* number = shared<int>(1);
  sycl::queue profiled(device, {in_order(), sycl::property::queue::enable_profiling()});
  const sycl::event events[] = {
      profiled.single_task(append{number, 1}), profiled.memset(number, 0, 4),
      profiled.submit([&](handler& commands) { commands.host_task(append{number, 1}); }),
      profiled.submit([](handler&) {})};
  std::uint64_t earlier = 1;
  for (const sycl::event& event : events) {
    const std::array times{earlier, event.get_profiling_info<command_submit>(),
                           event.get_profiling_info<command_start>(),
                           event.get_profiling_info<command_end>()};
    EXPECT_TRUE(std::ranges::is_sorted(times));
    earlier = times[1];
  }
  profiled.wait();
  EXPECT_TRUE(test::throws(errc::invalid, {"enable_profiling"},
                           [&] { queue.memset(number, 0, 4).get_profiling_info<command_end>(); }));
}

SPOKE_TEST_ON_EVERY_DEVICE(queue_test);

}  // namespace
