#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <random>

#include "harness/devices.hpp"

namespace {

using std::size_t;

// x -> scale * x + shift. Composing these does not commute, so it shows the order of a scan.
struct affine {
  std::uint32_t scale, shift;
  bool operator==(const affine&) const = default;
};
struct compose {
  affine operator()(affine f, affine g) const {
    return {f.scale * g.scale, f.shift * g.scale + g.shift};
  }
};

struct odd_bytes {
  std::array<char, 7> text;
  bool operator==(const odd_bytes&) const = default;
};
odd_bytes label(size_t i) {
  return {{'a', static_cast<char>(i), 'b', 'c', 'd', 'e', static_cast<char>(~i)}};
}

template <typename T>
bool same(const T& x, const T& y) {
  if constexpr (requires { x.size(); })
    return sycl::all(x == y);
  else
    return x == y;
}

class group_algorithms : public test::on_every_device {
 protected:
  template <typename T, typename Operation, typename Make>
  void expect_folds(Operation operation, T init, Make make, std::vector<size_t> sizes = {70}) {
    SCOPED_TRACE(__PRETTY_FUNCTION__);
    struct folds {
      T total, inclusive, exclusive, from_identity;
      size_t position, members;
    };
    std::mt19937 random(1);
    for (const size_t size : sizes) {
      const size_t count = 2 * size;
      T* values = shared<T>(count);
      std::generate_n(values, count,
                      [&] { return static_cast<T>(make(static_cast<unsigned>(random()))); });
      folds* results = shared<folds>(2 * count);
      queue
          .parallel_for(sycl::nd_range<1>(count, size),
                        [=](sycl::nd_item<1> item) {
                          const size_t i = item.get_global_id(0);
                          const auto fold = [&](auto group, folds& out) {
                            out.total = sycl::reduce_over_group(group, values[i], init, operation);
                            out.inclusive =
                                sycl::inclusive_scan_over_group(group, values[i], operation, init);
                            out.exclusive =
                                sycl::exclusive_scan_over_group(group, values[i], init, operation);
                            if constexpr (sycl::has_known_identity_v<Operation, T>)
                              out.from_identity =
                                  sycl::exclusive_scan_over_group(group, values[i], operation);
                            out.position = group.get_local_linear_id();
                            out.members = group.get_local_linear_range();
                          };
                          fold(item.get_group(), results[i]);
                          fold(item.get_sub_group(), results[count + i]);
                        })
          .wait();

      for (size_t i = 0; i < 2 * count; ++i) {
        SCOPED_TRACE(testing::Message() << "result " << i << ", groups of " << size);
        const folds& got = results[i];
        const T* first = values + i % count - got.position;
        const auto fold = [&](size_t length, T from) {
          return std::accumulate(first, first + length, from, operation);
        };
        ASSERT_TRUE(same(got.total, fold(got.members, init)));
        ASSERT_TRUE(same(got.inclusive, fold(got.position + 1, init)));
        ASSERT_TRUE(same(got.exclusive, fold(got.position, init)));
        if constexpr (sycl::has_known_identity_v<Operation, T>) {
          ASSERT_TRUE(
              same(got.from_identity, fold(got.position, sycl::known_identity_v<Operation, T>)));
        }
      }
    }
  }

  template <size_t Width>
  void expect_shuffles_if_offered() {
    const std::vector<size_t> offered = device.get_info<sycl::info::device::sub_group_sizes>();
    if (std::ranges::count(offered, Width) == 0) return;
    ++widths_tested;
    struct moved {
      size_t width, left, total;
      float right;
      odd_bytes selected, swapped, broadcast;
      bool any, all, none;
    };
    constexpr size_t size = 2 * Width + 2;
    constexpr size_t second = Width > 1 ? 1 : 0;  // a sub-group of one has only a first member
    moved* results = shared<moved>(size);
    queue
        .parallel_for(
            sycl::nd_range<1>(size, size),
            [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Width)]] {
              const sycl::sub_group sub = item.get_sub_group();
              const size_t i = item.get_global_id(0);
              const size_t mirror = sub.get_local_linear_range() - 1 - sub.get_local_linear_id();
              results[i] = {sub.get_max_local_range()[0],
                            sycl::shift_group_left(sub, i << 32, 2),
                            sycl::reduce_over_group(sub, i, sycl::plus<>()),
                            sycl::shift_group_right(sub, static_cast<float>(i)),
                            sycl::select_from_group(sub, label(i), mirror),
                            sycl::permute_group_by_xor(sub, label(i), second),
                            sycl::group_broadcast(sub, label(i), second),
                            sycl::any_of_group(sub, i == 2 * Width - 1),
                            sycl::all_of_group(sub, i, [](size_t x) { return x > Width; }),
                            sycl::none_of_group(sub, i == 0)};
            })
        .wait();
    for (size_t i = 0; i < size; ++i) {
      SCOPED_TRACE(testing::Message() << "item " << i << ", sub-groups of " << Width);
      const size_t first = i / Width * Width, end = std::min(first + Width, size);
      const moved& got = results[i];
      ASSERT_EQ(got.width, Width);
      ASSERT_TRUE(i + 2 >= end || got.left == (i + 2) << 32);
      ASSERT_TRUE(i == first || got.right == i - 1);
      ASSERT_EQ(got.total, (first + end - 1) * (end - first) / 2);
      ASSERT_EQ(got.selected, label(first + end - 1 - i));
      ASSERT_EQ(got.swapped, label(i ^ second));
      ASSERT_EQ(got.broadcast, label(first + second));
      ASSERT_EQ(got.any, first == Width);
      ASSERT_EQ(got.all, first > Width);
      ASSERT_EQ(got.none, first != 0);
    }
  }

  size_t widths_tested = 0;
};

constexpr auto any_bits = [](unsigned bits) { return bits; };
constexpr auto small = [](unsigned bits) { return static_cast<int>(bits % 19) - 9; };

TEST_P(group_algorithms, fold_groups_of_any_size) {
  const size_t largest = device.get_info<sycl::info::device::max_work_group_size>();
  expect_folds(sycl::plus<>(), 5, small, {1, 3, 64, 100, largest});
}

TEST_P(group_algorithms, fold_with_each_operation) {
  expect_folds(sycl::multiplies<>(), 3U, [](unsigned bits) { return bits | 1; });
  expect_folds(sycl::minimum<>(), ~0U, any_bits);
  expect_folds(sycl::maximum<long>(), -8L, [](unsigned bits) { return small(bits) * (1L << 40); });
  expect_folds(sycl::bit_xor<>(), 1UL << 40, any_bits);
  expect_folds(sycl::bit_and<>(), -2, [](unsigned bits) { return ~(1 << bits % 31); });
  expect_folds(sycl::maximum<>(), -20.0F, small);
  expect_folds(std::plus<double>(), 0.5, small);
}

TEST_P(group_algorithms, fold_narrow_types_and_arrays) {
  expect_folds(sycl::minimum<std::int8_t>(), std::int8_t{100}, any_bits);
  expect_folds(sycl::plus<std::uint16_t>(), std::uint16_t{1}, any_bits);
  expect_folds(sycl::logical_or<bool>(), false, [](unsigned bits) { return bits % 16 == 0; });
  expect_folds(sycl::maximum<>(), sycl::int2(-9, 0),
               [](unsigned bits) { return sycl::int2(small(bits), bits); });
  expect_folds(sycl::plus<>(), sycl::mfloat2(1, 2),
               [](unsigned bits) { return sycl::mfloat2(small(bits), 1); });
}

TEST_P(group_algorithms, fold_halves) {
  require(sycl::aspect::fp16);
  expect_folds(sycl::plus<sycl::half>(), sycl::half(1), small);
}

TEST_P(group_algorithms, keep_the_order_of_an_operation_that_does_not_commute) {
  expect_folds(compose(), affine{3, 1}, [](unsigned bits) { return affine{bits | 1, bits >> 7}; });
}

TEST_P(group_algorithms, shuffle_and_vote_at_each_sub_group_size) {
  expect_shuffles_if_offered<1>();
  expect_shuffles_if_offered<4>();
  expect_shuffles_if_offered<8>();
  expect_shuffles_if_offered<16>();
  expect_shuffles_if_offered<32>();
  expect_shuffles_if_offered<64>();
  EXPECT_EQ(widths_tested, device.get_info<sycl::info::device::sub_group_sizes>().size());
}

TEST_P(group_algorithms, broadcast_and_vote_across_a_work_group_of_two_dimensions) {
  struct shared_values {
    odd_bytes first, by_id;
    double by_position;
    bool any, all;
  };
  shared_values* results = shared<shared_values>(90);
  queue
      .parallel_for(sycl::nd_range<2>({10, 9}, {5, 9}),
                    [=](sycl::nd_item<2> item) {
                      const sycl::group<2> group = item.get_group();
                      const size_t i = item.get_global_linear_id();
                      results[i] = {group_broadcast(group, label(i)),
                                    group_broadcast(group, label(i), sycl::id<2>(4, 2)),
                                    group_broadcast(group, i + 0.5, 20),
                                    any_of_group(group, i == 89), all_of_group(group, i != 80)};
                    })
      .wait();
  for (size_t i = 0; i < 90; ++i) {
    const size_t first = i / 45 * 45;
    ASSERT_EQ(results[i].first, label(first));
    ASSERT_EQ(results[i].by_id, label(first + 38));
    ASSERT_EQ(results[i].by_position, first + 20.5);
    ASSERT_EQ(results[i].any, first == 45);
    ASSERT_EQ(results[i].all, first == 0);
  }
}

TEST_P(group_algorithms, share_out_ranges_shorter_and_longer_than_the_group) {
  for (const int count : {0, 1, 39, 40, 131}) {
    SCOPED_TRACE(count);
    int* values = shared<int>(count + 1, -1);
    std::iota(values, values + count, 1);
    long* inclusive = shared<long>(count + 1);
    int* in_place = shared<int>(count + 1, 2);
    int* custom = shared<int>(count + 1);
    int* answers = shared<int>(7);
    queue
        .parallel_for(
            sycl::nd_range<1>(40, 40),
            [=](sycl::nd_item<1> item) {
              const sycl::group<1> group = item.get_group();
              const int *first = values, *last = values + count;
              const auto add = [](int x, int y) { return x + y; };
              const std::array<int, 7> own = {
                  joint_reduce(group, first, last, sycl::plus<>()),
                  joint_reduce(item.get_sub_group(), first, last, 7, sycl::maximum<>()),
                  joint_reduce(group, first, last, 100, add),
                  joint_any_of(group, first, last, [](int x) { return x == 131; }),
                  joint_all_of(group, first, last, [](int x) { return x < 40; }),
                  joint_none_of(group, first, last, [](int x) { return x == 39; }),
                  static_cast<int>(
                      joint_inclusive_scan(group, first, last, inclusive, sycl::plus<>()) -
                      inclusive)};
              joint_exclusive_scan(group, in_place, in_place + count, in_place, 10, sycl::plus<>());
              joint_inclusive_scan(group, first, last, custom, add);
              if (item.get_local_id(0) == 39) std::ranges::copy(own, answers);
            })
        .wait();

    const int sum = count * (count + 1) / 2;
    EXPECT_EQ(std::vector(answers, answers + 7),
              (std::vector<int>{sum, std::max(count, 7), sum + 100, count == 131, count < 40,
                                count < 39, count}));
    for (int i = 0; i <= count; ++i) {
      ASSERT_EQ(inclusive[i], i < count ? (i + 1) * (i + 2) / 2 : 0);
      ASSERT_EQ(custom[i], inclusive[i]);
      ASSERT_EQ(in_place[i], i < count ? 10 + 2 * i : 2);
    }
  }
}

TEST_P(group_algorithms, over_a_range_see_what_other_members_have_just_written) {
  constexpr int size = 100;
  int* values = shared<int>(2 * size);
  int* answers = shared<int>(size);
  queue
      .parallel_for(sycl::nd_range<1>(size, size),
                    [=](sycl::nd_item<1> item) {
                      const sycl::group<1> group = item.get_group();
                      const std::size_t mirror = size - 1 - item.get_local_id(0);
                      values[mirror] = 1;
                      const int total = joint_reduce(group, values, values + size, sycl::plus<>());
                      values[size + mirror] = total;
                      joint_inclusive_scan(group, values + size, values + 2 * size, values,
                                           sycl::plus<>());
                      answers[mirror] = values[mirror];
                    })
      .wait();
  for (int i = 0; i < size; ++i) ASSERT_EQ(answers[i], (i + 1) * size) << i;
}

SPOKE_TEST_ON_EVERY_DEVICE(group_algorithms);

}  // namespace
