// What the runtime costs its process, and how it behaves when the process ends.
#include <malloc.h>

#include "api/support.hpp"
#include "harness/count_allocations.hpp"
#include "harness/devices.hpp"

namespace {

struct increment {
  int* count;
  void operator()() const { ++*count; }
};

class process_test : public test::on_every_device {
 protected:
  // A forked child could not use the devices.
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_P(process_test, a_submission_allocates_nothing) {
  int* count = shared<int>(1);
  sycl::queue in_order(device, sycl::property::queue::in_order());
  const auto submit_all = [&] {
    for (sycl::queue* target : {&in_order, &queue})
      for (int i = 0; i < 50; ++i) {
        target->single_task(increment{count}).wait();
        target->submit([&](sycl::handler& commands) { commands.single_task(increment{count}); })
            .wait();
      }
  };
  submit_all();
  const std::size_t before = test::allocations;
  submit_all();
  EXPECT_EQ(test::allocations, before);
  EXPECT_EQ(*count, 400);
}

TEST_P(process_test, a_long_chain_of_events_takes_no_more_memory_than_a_short_one) {
  sycl::queue second(device, sycl::property::queue::enable_profiling());
  sycl::event last;
  const auto bytes_after = [&](int links) {
    for (int i = 0; i < links; ++i) {
      sycl::queue& target = i % 4 < 3 ? queue : second;
      last = target.submit([&](sycl::handler& commands) {
        commands.depends_on(last);
        if (i % 64 == 0) commands.host_task([] {});
      });
      if (i % 256 == 0) last.wait();
    }
    last.wait();
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const std::size_t before = bytes_after(4000);
  const std::size_t between = bytes_after(20000);
  std::size_t after = bytes_after(20000);
  // PoCL frees finished events a moment later, on a thread of its own. A leak only grows meanwhile.
  for (int again = 0; again < 20 && after >= between + 200000; ++again) after = bytes_after(256);
  // A driver's pool may grow once, when its backlog is longer than ever. A leak shows both times.
  EXPECT_TRUE(between < before + 200000 || after < between + 200000)
      << before << ", " << between << " and " << after << " bytes";
}

TEST_P(process_test, a_static_object_may_use_its_queue_when_it_is_destroyed) {
  require(sycl::aspect::usm_shared_allocations);
  struct late_user {
    ~late_user() {
      int* count = sycl::malloc_shared<int>(1, queue);
      const sycl::event last = queue.single_task(queue.fill(count, 41, 1), increment{count});
      queue.submit([&](sycl::handler& commands) {
        commands.depends_on(last);
        commands.host_task([=] { std::fprintf(stderr, "counted to %d", *count); });
      });
      queue.wait();
      sycl::free(count, queue);
    }
    sycl::queue queue;
  };
  const auto run = [&] {
    static const late_user user{queue};
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "counted to 42");
}

TEST_P(process_test, work_in_flight_finishes_at_exit_unless_a_host_accessor_holds_it) {
  require(sycl::aspect::usm_shared_allocations);
  const auto run = [&] {
    int* count = shared<int>(1);
    sycl::queue in_order(device, sycl::property::queue::in_order());
    for (int i = 0; i < 100; ++i) {
      in_order.single_task(increment{count});
      in_order.submit([&](sycl::handler& commands) { commands.host_task(increment{count}); });
    }
    in_order.submit([&](sycl::handler& commands) {
      commands.host_task([=] { std::fprintf(stderr, "counted to %d", *count); });
    });
    sycl::buffer<int> buffer(1);
    const sycl::host_accessor never_released(buffer);
    queue.fill(sycl::accessor(buffer), 1);
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "counted to 200");
}

TEST_P(process_test, the_default_handler_prints_the_error_and_terminates) {
  const auto run = [&] {
    sycl::queue(device)
        .submit([](sycl::handler& commands) {
          commands.host_task([] { throw std::runtime_error("lost the plot"); });
        })
        .wait_and_throw();
  };
  EXPECT_DEATH(run(), "async_handler: lost the plot");
}

SPOKE_TEST_ON_EVERY_DEVICE(process_test);

}  // namespace
