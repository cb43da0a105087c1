// The workloads of bench/long_runs, at a size that still shows a few bytes kept for each step.
#include <sys/resource.h>

#include <filesystem>
#include <thread>

#include "../../bench/long_runs/workloads.hpp"
#include "harness/setting.hpp"
#include "reliability/support.hpp"

namespace {

using long_runs::heap_bytes;
using long_runs::workloads;

std::ptrdiff_t open_files() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

using long_run_test = test::on_every_device;

TEST_P(long_run_test, keeps_nothing_for_each_step) {
  require(sycl::aspect::atomic64);
  const bool is_quick = device.get_backend() == sycl::backend::native_cpu;
  for (const workloads::workload& what : workloads::all()) {
    SCOPED_TRACE(what.name);
    workloads state(device);
    const std::size_t count = is_quick ? 10000 : 500;
    ASSERT_TRUE(state.run(what, count, [] {}));
    const std::ptrdiff_t files = open_files();
    // A pool may grow when a backlog is longer than ever. A leak shows every time.
    bool is_flat = false;
    for (int round = 0; round < 8 && !is_flat; ++round) {
      const std::size_t before = heap_bytes();
      ASSERT_TRUE(state.run(what, count, [] {}));
      is_flat = heap_bytes() < before + 8 * count;
    }
    EXPECT_TRUE(is_flat);
    EXPECT_LE(open_files(), files);
  }
}

SPOKE_TEST_ON_EVERY_DEVICE(long_run_test);

TEST(long_run, a_submitter_does_not_run_far_ahead_of_slower_host_tasks) {
  constexpr int count = 30000;
  sycl::queue queue(test::native_cpu(), sycl::property::queue::in_order());
  // It is meant to go on while the tasks get no turn, as on a busy machine. With no limit, it is
  // ahead in every round.
  int times_ahead = count;
  for (int round = 0; round < 20 && times_ahead >= count * 2 / 3; ++round) {
    std::atomic<int> finished = 0;
    times_ahead = 0;
    for (int submitted = 0; submitted < count; ++submitted) {
      test::run_on_host(queue, [&] {
        for (std::atomic<int> work = 0; work < 2000;) ++work;
        ++finished;
      });
      times_ahead += submitted - finished > 4097 ? 1 : 0;
    }
    queue.wait();
    ASSERT_EQ(finished, count);
  }
  EXPECT_LT(times_ahead, count * 2 / 3);
}

TEST(long_run, an_idle_process_is_never_woken) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // The child lists its devices before any test starts, so it has to inherit this.
  const test::setting no_drivers("ONEAPI_DEVICE_SELECTOR", "native_cpu:*");
  const auto run = [] {
    sycl::queue queue;
    sycl::buffer<int> buffer(1 << 20);
    queue.fill(sycl::accessor(buffer), 1);
    test::run_on_host(queue, [] {}, {test::add(queue, buffer, 1)}).wait();
    // Workers take a moment to fall asleep.
    for (int round = 0; round < 20; ++round) {
      rusage before{};
      rusage after{};
      getrusage(RUSAGE_SELF, &before);
      const std::clock_t start = std::clock();
      std::this_thread::sleep_for(std::chrono::milliseconds(250));
      getrusage(RUSAGE_SELF, &after);
      if (after.ru_nvcsw - before.ru_nvcsw <= 1 && std::clock() - start < CLOCKS_PER_SEC / 200)
        std::exit(0);
    }
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

}  // namespace
