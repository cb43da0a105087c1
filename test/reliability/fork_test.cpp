// These run with the kernel cache off, so that every new kernel is compiled.
#include <latch>
#include <thread>

#include "reliability/support.hpp"

namespace {

using sycl::errc;
using test::start_child;
using test::succeeds;
using ints = std::vector<int>;

// Takes each of the runtime's locks, and uses each kind of thread.
void use_everything(sycl::queue& shared) {
  sycl::queue own(shared.get_device(), sycl::property::queue::in_order());
  int* cell = sycl::malloc_shared<int>(1, own);
  own.fill(cell, 1, 1);
  test::run_on_host(own, [=] { *cell += 2; });
  own.wait();
  EXPECT_EQ(*cell, 3);
  sycl::free(cell, own);

  sycl::buffer<int> buffer(100000);
  own.fill(sycl::accessor(buffer), 4);
  test::add(shared, buffer, 5);
  EXPECT_EQ(test::contents(buffer).back(), 9);
  EXPECT_FALSE(sycl::get_kernel_ids().empty());
}

TEST(fork, the_cpu_works_in_the_child_whatever_other_threads_were_doing) {
  std::vector<std::string> lost;
  sycl::queue queue(test::native_cpu(), test::collect_in(lost));
  const auto repeat = [](auto step) {
    return std::jthread([=](const std::stop_token& stop) {
      for (int round = 0; !stop.stop_requested(); ++round) step(round);
    });
  };
  const std::jthread threads[] = {
      repeat([&](int round) { EXPECT_EQ(test::run_kernel_made_for(queue, round), round); }),
      repeat([&](int) { use_everything(queue); }), repeat([&](int) { use_everything(queue); })};
  for (int round = 0; round < 8; ++round)
    ASSERT_TRUE(succeeds(start_child([&] {
      use_everything(queue);
      EXPECT_EQ(test::run_kernel_made_for(queue, -1), -1);
      queue.wait_and_throw();
    })));
  queue.throw_asynchronous();
  EXPECT_TRUE(lost.empty());
}

TEST(fork, host_tasks_and_what_they_hold_back_stay_with_the_parent) {
  std::vector<std::string> messages;
  sycl::queue queue(test::native_cpu(), test::collect_in(messages),
                    sycl::property::queue::in_order());
  sycl::buffer<int> buffer(1);
  queue.fill(sycl::accessor(buffer), 1).wait();
  test::gate gate(queue);
  const sycl::event held = test::add(queue, buffer, 10);
  EXPECT_TRUE(succeeds(start_child([&] {
    held.wait();
    test::add(queue, buffer, 100);
    queue.wait_and_throw();
    EXPECT_EQ(test::contents(buffer), ints{101});
    ASSERT_EQ(messages.size(), 1U);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "forked", messages[0]);
  })));
  gate.open();
  EXPECT_EQ(test::contents(buffer), ints{11});
}

TEST(fork, only_the_forking_threads_host_accessors_hold_work_back_in_the_child) {
  sycl::queue queue(test::native_cpu());
  sycl::buffer<int> ours(1);
  sycl::buffer<int> theirs(1);
  std::latch is_held(1);
  std::latch has_forked(1);
  const std::jthread other([&] {
    const sycl::host_accessor value(theirs);
    value[0] = 1;
    is_held.count_down();
    has_forked.wait();
  });
  is_held.wait();
  std::optional<sycl::host_accessor<int>> value(ours);
  EXPECT_TRUE(succeeds(start_child([&] {
    const sycl::event held = test::add(queue, ours, 10);
    test::add(queue, theirs, 10).wait();
    EXPECT_FALSE(test::is_complete(held));
    (*value)[0] = 2;
    value.reset();
    EXPECT_EQ(test::contents(ours), ints{12});
    EXPECT_EQ(test::contents(theirs), ints{11});
  })));
  has_forked.count_down();
}

TEST(fork, a_host_task_may_fork_and_so_may_a_child) {
  sycl::queue queue(test::native_cpu());
  test::run_on_host(queue, [&] {
    EXPECT_TRUE(succeeds(start_child([&] {
      use_everything(queue);
      EXPECT_TRUE(succeeds(start_child([&] { use_everything(queue); })));
    })));
  }).wait();
}

TEST(fork, a_child_is_not_ended_for_the_unfinished_work_of_a_queue_that_it_drops) {
  std::optional<sycl::queue> queue(test::native_cpu());
  const test::gate gate(*queue);
  EXPECT_TRUE(succeeds(start_child([&] { queue.reset(); })));
}

using fork_test = test::on_every_device;

TEST_P(fork_test, a_driver_is_refused_in_the_child_and_goes_on_working_in_the_parent) {
  std::optional<sycl::context> context(device);
  std::optional<sycl::queue> own(std::in_place, *context, device,
                                 sycl::property::queue::enable_profiling());
  std::optional<sycl::buffer<int>> buffer(1000);
  int* memory = sycl::malloc_device<int>(1, *own);
  own->fill(sycl::accessor(*buffer), 1);
  sycl::event last = test::add(*own, *buffer, 2);
  const bool is_cpu = device.get_backend() == sycl::backend::native_cpu;
  if (is_cpu) last.wait();

  const std::function<void()> uses[] = {
      [&] { const sycl::context another(device); },
      [&] { const sycl::queue another(device); },
      [&] { sycl::free(sycl::malloc_device(1, *own), *own); },
      [&] { queue.memset(memory, 0, 4); },
      [&] { own->memset(memory, 0, 4); },
      [&] { test::add(*own, *buffer, 2); },
      [&] { test::run_kernel_made_for(queue, 1); },
      [&] { last.wait(); },
      [&] { last.get_profiling_info<sycl::info::event_profiling::command_end>(); },
      [&] { own->wait_and_throw(); }};
  EXPECT_TRUE(succeeds(start_child([&] {
    for (const std::function<void()>& use : uses)
      if (is_cpu)
        use();
      else
        EXPECT_TRUE(test::throws(errc::runtime, {"after a fork", "native_cpu"}, use))
            << &use - uses;
    if (!device.is_cpu())
      EXPECT_TRUE(
          test::throws(errc::runtime, {"contents", "fork"}, [&] { test::contents(*buffer); }));
    sycl::free(memory, *own);
    last = {};
    buffer.reset();
    own.reset();
    context.reset();
    sycl::queue cpu(test::native_cpu());
    use_everything(cpu);
  })));
  EXPECT_EQ(test::contents(*buffer), ints(1000, 3));
  sycl::free(memory, *own);
}

SPOKE_TEST_ON_EVERY_DEVICE(fork_test);

}  // namespace
