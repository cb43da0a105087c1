#include <algorithm>
#include <cstdint>
#include <random>

#include "harness/devices.hpp"

namespace {

using std::size_t;
using sycl::range;

const sycl::property::reduction::initialize_to_identity from_identity;

// Summing this over the positions shows one that is missed or repeated.
constexpr std::uint64_t mark(std::uint64_t position) {
  return (position + 1) * (position + 7) * 2654435761U;
}

std::uint64_t sum_of_marks(size_t count) {
  std::uint64_t sum = 0;
  for (size_t i = 0; i < count; ++i) sum += mark(i);
  return sum;
}

// Has no default constructor.
struct located {
  located(float value, size_t index) : value(value), index(index) {}
  float value;
  size_t index;
};
constexpr auto lowest = [](const located& x, const located& y) {
  return y.value < x.value || (y.value == x.value && y.index < x.index) ? y : x;
};

class reductions : public test::on_every_device {
 protected:
  template <int D>
  void expect_each_index_once(range<D> extent) {
    std::uint64_t* sum = shared<std::uint64_t>(1, 5);
    queue
        .parallel_for(extent, sycl::reduction(sum, sycl::plus<>()),
                      [=](sycl::item<D> item, auto& total) {
                        for (int d = 0; d < D; ++d)
                          if (item[d] >= item.get_range(d)) ++total;
                        total += mark(item.get_linear_id());
                      })
        .wait();
    EXPECT_EQ(*sum, 5 + sum_of_marks(extent.size()))
        << extent.size() << " in rows of " << extent[D - 1];
  }

  // Each item adds its neighbour's mark, which it gets through local memory.
  template <int D>
  void expect_each_item_once(range<D> groups, range<D> local, sycl::id<D> offset = {}) {
    std::uint64_t* sum = shared<std::uint64_t>(1, 5);
    const sycl::nd_range<D> space(groups * local, local, offset);
    queue
        .submit([&](sycl::handler& commands) {
          const sycl::local_accessor<std::uint64_t> marks(local.size(), commands);
          commands.parallel_for(space, sycl::reduction(sum, sycl::plus<>(), from_identity),
                                [=](sycl::nd_item<D> item, auto& total) {
                                  const size_t own = item.get_local_linear_id();
                                  marks[own] = mark(item.get_global_linear_id());
                                  item.barrier();
                                  total += marks[(own + 1) % local.size()];
                                  total += mark(item.get_group_linear_id() * local.size() + own);
                                  if (item.get_nd_range() != space) ++total;
                                  if (sycl::khr::this_nd_item<D>() != item) ++total;
                                });
        })
        .wait();
    EXPECT_EQ(*sum, 2 * sum_of_marks(groups.size() * local.size())) << groups.size() << " groups";
  }

  template <typename T, size_t Bins, typename... Operation>
  void expect_histogram(Operation... operation) {
    SCOPED_TRACE(__PRETTY_FUNCTION__);
    for (const size_t count : {0, 10, 50021}) {
      T* bins = shared<T>(Bins + 1, 1);
      std::vector<T> expected(Bins + 1, 1);
      for (size_t i = 0; i < count; ++i) expected[i * 7 % Bins] += 2;
      queue
          .parallel_for(range<1>(count),
                        sycl::reduction(sycl::span<T, Bins>(bins, Bins), operation...),
                        [=](size_t i, auto& counts) { counts[i * 7 % Bins].combine(2); })
          .wait();
      EXPECT_EQ(std::vector(bins, bins + Bins + 1), expected) << count;
    }
  }
};

TEST_P(reductions, over_a_range_take_each_index_once) {
  for (const size_t count : {0, 1, 15, 16, 17, 511, 512, 513, 100003, 15000001})
    expect_each_index_once(range<1>(count));
  for (const range<2> extent :
       {range<2>(0, 9), {9, 0}, {1, 1}, {70001, 3}, {1000, 16}, {3, 100003}})
    expect_each_index_once(extent);

  std::mt19937 random(2);
  for (int trial = 0; trial < 40; ++trial) {
    expect_each_index_once(range<2>(random() % 300, random() % 70));
    expect_each_index_once(range<3>(random() % 40, random() % 40, random() % 40));
  }
}

TEST_P(reductions, over_an_nd_range_keep_its_ids_and_local_memory) {
  for (const size_t groups : {0, 1, 9, 1000003}) expect_each_item_once<1>(groups, 5);
  expect_each_item_once<1>(21, device.get_info<sycl::info::device::max_work_group_size>());
  expect_each_item_once<3>({3, 5, 7}, {2, 3, 4}, {9, 0, 1});
  expect_each_item_once<3>({41, 37, 11}, {2, 3, 4});
}

TEST_P(reductions, refuse_an_nd_range_that_its_groups_do_not_divide) {
  int* sum = shared<int>(1);
  const auto count = [&](size_t global, size_t local) {
    queue
        .parallel_for(sycl::nd_range<1>(global, local), sycl::reduction(sum, sycl::plus<>()),
                      [](sycl::nd_item<1>, auto& total) { ++total; })
        .wait();
  };
  EXPECT_THROW(count(100, 32), sycl::exception);
  EXPECT_THROW(count(100, 0), sycl::exception);
  count(96, 32);
  EXPECT_EQ(*sum, 96);
}

TEST_P(reductions, run_together_with_different_types_and_operations) {
  double* product = shared<double>(1, 3);
  std::int8_t* smallest = shared<std::int8_t>(1, -100);
  unsigned* bits = shared<unsigned>(1, 1U << 31);
  bool* all = shared<bool>(1, true);
  sycl::float2* largest = shared<sycl::float2>(1, {-1, 1e9F});
  queue
      .parallel_for(range<1>(5000), sycl::reduction(product, 1, sycl::multiplies<>()),
                    sycl::reduction(smallest, sycl::minimum<>(), from_identity),
                    sycl::reduction(bits, sycl::bit_or<unsigned>()),
                    sycl::reduction(all, sycl::logical_and<>()),
                    sycl::reduction(largest, sycl::maximum<>()),
                    [](int i, auto& times, auto& low, auto& mask, auto& every, auto& high) {
                      times *= i % 1000 == 0 ? 2 : times.identity();
                      low.combine(static_cast<std::int8_t>(i % 100 - 7));
                      mask |= 1U << i % 5;
                      every.combine(i != 4321);
                      high.combine(sycl::float2(i, i));
                    })
      .wait();
  EXPECT_EQ(*product, 96);
  EXPECT_EQ(*smallest, -7);
  EXPECT_EQ(*bits, 0x8000001fU);
  EXPECT_FALSE(*all);
  EXPECT_TRUE(sycl::all(*largest == sycl::float2(4999, 1e9F)));
}

TEST_P(reductions, take_custom_types_with_and_without_an_identity) {
  const size_t largest = device.get_info<sycl::info::device::max_work_group_size>();
  const auto at = [](size_t i) { return located(static_cast<float>((i + 1) % 777), i); };
  located* found = shared<located>(3, {1e6F, 1});
  for (const size_t count : {0, 50, 100003}) {
    queue
        .parallel_for(range<1>(count),
                      sycl::reduction(found, located(1e9F, 0), lowest, from_identity),
                      sycl::reduction(found + 1, lowest),
                      [=](size_t i, auto& with, auto& without) {
                        with.combine(at(i));
                        if (i % 2 == 1) without.combine(at(i));
                      })
        .wait();
    EXPECT_EQ(found[0].index, count > 777 ? 776 : 0);
    EXPECT_EQ(found[0].value, count == 0 ? 1e9F : count == 50 ? 1 : 0);
    EXPECT_EQ(found[1].index, count > 777 ? 1553 : 1);
    EXPECT_EQ(found[1].value, count == 0 ? 1e6F : count == 50 ? 2 : 0);
  }
  for (const size_t local : {size_t{37}, largest - 1}) {
    found[2] = {1e6F, 1};
    queue
        .parallel_for(sycl::nd_range<1>(3 * local, local), sycl::reduction(found + 2, lowest),
                      [=](sycl::nd_item<1> item, auto& best) {
                        const size_t i = item.get_global_id(0);
                        best.combine(located(-static_cast<float>(i), i));
                      })
        .wait();
    EXPECT_EQ(found[2].index, 3 * local - 1);
  }
}

TEST_P(reductions, over_spans_of_any_length_count_every_element) {
  const auto add = [](auto x, auto y) { return x + y; };
  expect_histogram<int, 3>(sycl::plus<>());
  expect_histogram<float, 256>(sycl::plus<>());
  expect_histogram<long, 5000>(sycl::plus<>());
  expect_histogram<short, 100>(short{0}, add);
  expect_histogram<int, 20>(add);
}

TEST_P(reductions, of_many_floats_are_accurate_and_repeatable) {
  constexpr size_t count = 1 << 23;
  float* sums = shared<float>(3);
  for (int run = 0; run < 3; ++run)
    queue.parallel_for(range<1>(count), sycl::reduction(sums + run, sycl::plus<>()),
                       [](int i, auto& sum) { sum += i % 2 == 0 ? 0.1F : 0.3F; });
  queue.wait();
  EXPECT_NEAR(sums[0], count * 0.2, count * 0.2 * 1e-4);
  EXPECT_EQ(sums[1], sums[0]);
  EXPECT_EQ(sums[2], sums[0]);
}

TEST_P(reductions, go_into_buffers) {
  std::vector<int> values(1000, 3);
  int sum = 10, largest = 99;
  {
    sycl::buffer input(values);
    sycl::buffer<int> sum_buffer(&sum, 1), largest_buffer(&largest, 1);
    queue.submit([&](sycl::handler& commands) {
      const sycl::accessor in(input, commands, sycl::read_only);
      commands.parallel_for(
          range<1>(1000), sycl::reduction(sum_buffer, commands, sycl::plus<>()),
          sycl::reduction(largest_buffer, commands, -1, sycl::maximum<>(), {from_identity}),
          [=](sycl::id<1> i, auto& total, auto& high) {
            total += in[i];
            high.combine(in[i]);
          });
    });
  }
  EXPECT_EQ(sum, 3010);
  EXPECT_EQ(largest, 3);
}

TEST_P(reductions, refuse_a_long_buffer_and_an_identity_that_is_not_known) {
  sycl::buffer<int> two(2);
  EXPECT_THROW(queue.submit([&](sycl::handler& commands) {
    sycl::reduction(two, commands, sycl::plus<>());
  }),
               sycl::exception);
  EXPECT_THROW(sycl::reduction(shared<located>(1, {0, 0}), lowest, from_identity), sycl::exception);
}

SPOKE_TEST_ON_EVERY_DEVICE(reductions);

}  // namespace
