// The parts of the runtime that decide without a device.
#include <functional>
#include <set>
#include <string>

#include <gtest/gtest.h>

#include "runtime/access_tracker.hpp"
#include "runtime/launch_limits.hpp"

namespace spoke::runtime {
namespace {

void expect_failure(error_kind kind, const char* words, const std::function<void()>& function) {
  try {
    function();
    ADD_FAILURE() << "nothing was thrown, instead of: " << words;
  } catch (const error& failure) {
    EXPECT_EQ(failure.kind(), kind) << failure.what();
    EXPECT_PRED_FORMAT2(testing::IsSubstring, words, failure.what());
  }
}

TEST(launch_limits, name_the_limit_and_the_value_asked_for) {
  backend::device_info device;
  device.name = "small";
  device.max_group_size = 256;
  device.max_local_size = {256, 256, 4};
  device.sub_group_sizes = {16, 32};
  device.local_memory_bytes = 1000;

  constexpr std::size_t huge = std::size_t{1} << 32;
  constexpr auto nd = abi::launch_kind::nd_range;
  constexpr abi::kernel plain{nullptr, "", "k", 100, 1, 0, {}};
  constexpr abi::launch fits{nd, 2, {64, 32, 1}, {16, 16, 1}, 1000};
  check_launch(plain, fits, device);

  struct row {
    abi::kernel kernel;
    abi::launch launch;
    error_kind kind;
    const char* words;
  };
  using enum error_kind;
  const row rows[] = {
      {plain, {nd, 2, {32, 9, 1}, {32, 9, 1}}, nd_range, "288 work-items per group (9 x 32)"},
      {plain, {nd, 2, {1, 1, 1}, {huge, huge, 1}}, nd_range, "2^64 or more"},
      {plain, {nd, 3, {1, 1, 5}, {1, 1, 5}}, nd_range, "dimension 0 can be at most 4"},
      {plain, {nd, 2, {10, 8, 1}, {4, 4, 1}}, nd_range, "8 x 10, which its local range of 4 x 4"},
      {plain, {nd, 1, {8, 1, 1}, {0, 1, 1}}, nd_range, "at least 1"},
      {plain, {abi::launch_kind::range, 2, {huge, huge, 1}}, nd_range, "4294967296 x 4294967296"},
      {plain, {nd, 1, {1, 1, 1}, {1, 1, 1}, 1001}, memory_allocation, "1001 bytes"},
      {{nullptr, "", "k", 1, 1, 0, {1, 1, 5}}, {}, kernel_not_supported, "within 4 x 256 x 256"},
      {{nullptr, "", "k", 1, 1, 8, {}}, fits, kernel_not_supported, "sub-groups of 16, 32"},
      {{nullptr, "", "k", 1, 1, 0, {8, 2, 1}}, fits, nd_range, "requires a local range of 2 x 8"},
      {{nullptr, "", "k", 1, 1, 0, {32, 16, 1}}, fits, kernel_not_supported, "at most 256"}};
  for (const row& r : rows)
    expect_failure(r.kind, r.words, [&] { check_launch(r.kernel, r.launch, device); });
  check_driver_limit(plain, fits, device, 256);
  expect_failure(nd_range, "256 work-items per group; the driver of 'small' runs at most 255",
                 [&] { check_driver_limit(plain, fits, device, 255); });
  expect_failure(memory_allocation, "needs 1 more",
                 [&] { check_local_memory(plain, fits, device, 1); });
}

// Accesses are numbered by the test, and copies from 100.
class tracker_test : public testing::Test, access_tracker::planner {
 protected:
  using numbers = std::set<ticket>;

  struct counter final : timeline {
    bool reached(ticket point) override { return point <= finished; }
    void wait(ticket point) override { finished = point; }
    ticket finished = 0;
  };

  numbers access(ticket number, interval bytes, place where, bool writes) {
    earlier_.clear();
    tracker.fetch(bytes, where, *this);
    tracker.record(bytes, where, writes, position(clock.get(), number), *this);
    return earlier_;
  }
  numbers read(ticket number, interval bytes = {0, 8}, place where = host_place) {
    return access(number, bytes, where, false);
  }
  numbers write(ticket number, interval bytes = {0, 8}, place where = host_place) {
    return access(number, bytes, where, true);
  }

  ref<counter> clock = make<counter>();
  access_tracker tracker{8, true};
  std::string copies;

 private:
  position copy(interval bytes, place from, place to, const position& after) override {
    copies +=
        fmt::format("[{},{}) {}>{} after {}; ", bytes.begin, bytes.end, from, to, after.point);
    return position(clock.get(), next_copy_++);
  }
  void depend_on(const position& earlier) override {
    if (earlier.source) earlier_.insert(earlier.point);
  }

  numbers earlier_;
  ticket next_copy_ = 100;
};

TEST_F(tracker_test, readers_wait_for_the_writer_and_writers_for_all) {
  EXPECT_EQ(write(1), numbers{});
  EXPECT_EQ(read(2), numbers{1});
  EXPECT_EQ(read(3), numbers{1});
  EXPECT_EQ(write(4), (numbers{1, 2, 3}));
  EXPECT_EQ(write(5), numbers{4});
  EXPECT_EQ(copies, "");
}

TEST_F(tracker_test, parts_that_do_not_overlap_are_independent) {
  EXPECT_EQ(write(1, {0, 4}), numbers{});
  EXPECT_EQ(write(2, {4, 8}), numbers{});
  EXPECT_EQ(read(3, {3, 5}), (numbers{1, 2}));
  EXPECT_EQ(write(4, {0, 3}), numbers{1});
  EXPECT_EQ(write(5, {4, 4}), numbers{});
}

TEST_F(tracker_test, stale_parts_go_from_device_to_device_through_the_host) {
  EXPECT_EQ(write(1, {0, 4}, 1), numbers{100});
  EXPECT_EQ(read(2, {0, 8}, 2), (numbers{102, 103}));
  EXPECT_EQ(write(3, {0, 4}, 1), (numbers{1, 2, 101, 102}));
  EXPECT_EQ(copies,
            "[0,4) 0>1 after 0; [0,4) 1>0 after 1; [0,4) 0>2 after 101; [4,8) 0>2 after 0; ");
}

TEST_F(tracker_test, forgets_finished_readers_and_keeps_the_others) {
  for (ticket number = 1; number <= 10000; ++number) {
    read(number);
    if (number > 3) clock->wait(number - 3);
  }
  const numbers remembered = write(10001);
  EXPECT_LE(remembered.size(), 32U);
  for (const ticket unfinished : {9998, 9999, 10000}) EXPECT_TRUE(remembered.contains(unfinished));
}

}  // namespace
}  // namespace spoke::runtime
