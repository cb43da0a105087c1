// Objects and code that go away while work is in flight.
#include <dlfcn.h>

#include <latch>
#include <thread>

#include "harness/setting.hpp"
#include "reliability/support.hpp"

namespace {

using ints = std::vector<int>;
using namespace std::chrono_literals;
using sycl::property::queue::in_order;

constexpr const char* plugin = "$ORIGIN/libreliability_plugin.so";

// Made before the runtime starts, and so destroyed after its work has been finished once.
struct early_object {
  ~early_object() {
    if (last_words) last_words();
  }
  std::function<void()> last_words;
} early;

struct adds_when_destroyed {
  ~adds_when_destroyed() {
    test::add(queue, total, 2);
    test::run_on_host(queue, [] {}).wait();
    std::fprintf(stderr, "reached %d", test::contents(total).front());
  }

  void start() {
    queue.fill(sycl::accessor(total), 0);
    test::add(queue, total, 40);
  }

  sycl::queue queue;
  sycl::buffer<int> total{1};
};

class lifetime_test : public test::on_every_device {
 protected:
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

TEST_P(lifetime_test, a_thread_local_object_may_use_its_queue_when_it_is_destroyed) {
  const auto start = [&] {
    thread_local adds_when_destroyed object{queue};
    object.start();
  };
  const auto run = [&] {
    std::thread(start).join();
    start();
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "reached 42reached 42");
}

TEST_P(lifetime_test, a_queued_kernel_outlives_its_library_and_unloading_waits_for_host_tasks) {
  int* number = shared<int>(1);
  sycl::queue ordered(device, in_order());
  const auto submit_and_unload = [&](const char* function) {
    void* library = dlopen(plugin, RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    reinterpret_cast<void (*)(sycl::queue&, int*)>(dlsym(library, function))(ordered, number);
    dlclose(library);
    EXPECT_EQ(dlopen(plugin, RTLD_NOW | RTLD_NOLOAD), nullptr);
  };
  {
    const test::gate gate(ordered);
    submit_and_unload("submit_kernel");
    EXPECT_EQ(*number, 0);
  }
  ordered.wait();
  test::run_on_host(ordered, [] { std::this_thread::sleep_for(100ms); });
  submit_and_unload("submit_host_task");
  EXPECT_EQ(*number, 12);
}

TEST_P(lifetime_test, a_host_task_may_destroy_the_objects_of_its_own_command) {
  ints data(4, 1);
  ints final_data(4);
  struct everything {
    sycl::queue queue;
    sycl::buffer<int> buffer;
    int* memory = sycl::malloc_device<int>(1, queue);
  };
  std::optional<everything> objects(
      {sycl::queue(sycl::context(device), device), sycl::buffer(data)});
  objects->buffer.set_final_data(final_data.data());
  test::gate gate(queue);
  queue.submit([&](sycl::handler& commands) {
    const sycl::accessor values(objects->buffer, commands);
    commands.depends_on(gate.event);
    commands.host_task([&, values] {
      sycl::free(objects->memory, objects->queue);
      objects.reset();
      values[0] = 2;
    });
  });
  test::add(objects->queue, objects->buffer, 10);
  gate.open();
  queue.wait();
  EXPECT_EQ(final_data, (ints{12, 11, 11, 11}));
}

TEST_P(lifetime_test, a_buffer_that_a_host_task_makes_is_written_back_within_the_task) {
  test::run_on_host(queue, [&] {
    ints data(4, 1);
    {
      sycl::queue inner(device);
      sycl::buffer buffer(data);
      test::add(inner, buffer, 1);
    }
    EXPECT_EQ(data, ints(4, 2));
  }).wait();
}

SPOKE_TEST_ON_EVERY_DEVICE(lifetime_test);

void expect_exit(const std::function<void(sycl::queue)>& body, const char* output) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // The child inherits it: adding it there would race with drivers that are starting.
  const test::setting no_cache("SPOKE_CACHE_MAX_MB", "0");
  const auto run = [&] {
    alarm(200);
    body(sycl::queue(test::native_cpu(), in_order()));
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), output);
}

TEST(exit, finishes_what_the_oldest_static_object_submits) {
  expect_exit(
      [](sycl::queue queue) {
        early.last_words = [=]() mutable {
          test::run_on_host(queue, [] {
            std::this_thread::sleep_for(50ms);
            std::fputs("finished", stderr);
          });
        };
      },
      "finished");
}

TEST(exit, may_be_called_by_a_host_task) {
  expect_exit(
      [](sycl::queue queue) {
        test::run_on_host(queue, [] { std::exit(0); });
        test::run_on_host(queue, [] { std::_Exit(1); }).wait();
      },
      "");
}

TEST(exit, ends_though_another_thread_keeps_submitting) {
  expect_exit(
      [](sycl::queue queue) {
        const auto slow_task = [] { std::this_thread::sleep_for(1ms); };
        std::thread([=]() mutable {
          for (sycl::event last;;) std::exchange(last, test::run_on_host(queue, slow_task)).wait();
        }).detach();
        for (int i = 0; i < 20; ++i) test::run_on_host(queue, slow_task);
        test::run_on_host(queue, [] { std::fputs("finished", stderr); });
      },
      "finished");
}

TEST(exit, lets_another_thread_finish_compiling) {
  expect_exit(
      [](sycl::queue queue) {
        static std::latch has_compiled(1);
        std::thread([=]() mutable {
          for (int value = 0; value < 3; ++value) {
            test::run_kernel_made_for(queue, value);
            if (value == 0) has_compiled.count_down();
          }
        }).detach();
        has_compiled.wait();
        std::this_thread::sleep_for(3ms);
      },
      "");
}

}  // namespace
