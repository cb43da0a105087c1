// A driver's static objects, its compiler's among them, are destroyed in between the program's.
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "harness/devices.hpp"

namespace {

// Made before any driver is loaded, and so destroyed after it.
struct early_object {
  ~early_object() {
    if (!queue) return;
    buffer.reset();
    if (launches_again) launch_or_explain();
    sycl::free(memory, *queue);
    queue.reset();
    std::fprintf(stderr, "wrote back %d", value);
  }

  void launch_or_explain() try {
    queue->single_task([memory = memory] { *memory = 1; }).wait();
    std::fputs("launched, ", stderr);
  } catch (const sycl::exception& refusal) {
    std::fprintf(stderr, "%s ", refusal.what());
  }

  bool launches_again = false;
  int value = 1;
  int* memory = nullptr;
  std::optional<sycl::queue> queue;
  std::optional<sycl::buffer<int>> buffer;
} early;

class exiting : public test::on_every_device {
 protected:
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_P(exiting, lets_an_object_older_than_the_driver_write_back_and_free) {
  const auto run = [&] {
    early.queue.emplace(sycl::context(device), device);
    early.memory = sycl::malloc_device<int>(1, *early.queue);
    early.buffer.emplace(&early.value, 1);
    early.queue->submit([](sycl::handler& commands) {
      const sycl::accessor value(*early.buffer, commands);
      commands.single_task([=] { value[0] += 41; });
    });
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "wrote back 42");
}

TEST_P(exiting, launches_for_an_object_older_than_the_driver_or_says_why_not) {
  const auto run = [&] {
    early.queue.emplace(device);
    early.memory = sycl::malloc_device<int>(1, *early.queue);
    early.launches_again = true;
    early.launch_or_explain();
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0),
              "launched, .*(launched|has shut down).*wrote back");
}

TEST_P(exiting, lets_a_static_object_launch_a_known_kernel_and_explains_a_refused_new_one) {
  struct late_user {
    ~late_user() {
      int result = 0;
      add();
      try {
        queue.single_task([number = number] { *number *= 2; });
      } catch (const sycl::exception& refusal) {
        std::fprintf(stderr, "%s ", refusal.what());
      }
      queue.copy(number, &result, 1).wait();
      std::fprintf(stderr, "reached %d", result);
    }
    void add() {
      queue.single_task([number = number] { *number += 10; });
    }
    sycl::queue queue;
    int* number = sycl::malloc_device<int>(1, queue);
  };
  const auto run = [&] {
    static late_user user{sycl::queue(device, sycl::property::queue::in_order())};
    user.queue.fill(user.number, 1, 1);
    user.add();
    std::exit(0);
  };
  const bool is_opencl = device.get_backend() == sycl::backend::opencl;
  EXPECT_EXIT(run(), testing::ExitedWithCode(0),
              is_opencl ? "compiler has shut down.*reached 21" : "reached 42");
}

}  // namespace

SPOKE_TEST_ON_EVERY_DEVICE(exiting);
