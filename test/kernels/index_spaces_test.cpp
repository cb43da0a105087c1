#include <algorithm>
#include <cstddef>

#include "harness/devices.hpp"

namespace {

using std::size_t;
using sycl::id;
using sycl::range;

static_assert((id<2>(1, 2) + range<2>(3, 4)) * 2 == id<2>(8, 12));
static_assert(10 - id<3>(1, 2, 3) % 2 == id<3>(9, 10, 9));
static_assert((id<2>(1, 5) < 3) == id<2>(1, 0));
static_assert(id<1>(3) == 3 && 4 != id<1>(3));
static_assert(range(2, 3, 4).size() == 24);
static_assert(sycl::nd_range<2>({8, 6}, {4, 2}).get_group_range() == range<2>(2, 3));
static_assert(!std::is_convertible_v<id<2>, size_t>);

static_assert(std::is_convertible_v<int*, sycl::global_ptr<int>>);
static_assert(!std::is_convertible_v<int*, sycl::raw_global_ptr<int>>);
static_assert(
    std::is_convertible_v<sycl::raw_local_ptr<int>, sycl::decorated_generic_ptr<const void>>);
static_assert(!std::is_constructible_v<sycl::raw_local_ptr<int>, sycl::raw_local_ptr<const int>>);

template <typename Group, typename Core>
bool describes(const Group& group, const Core& core) {
  const sycl::khr::member_item member = sycl::khr::get_member_item(group);
  return group == Group(core) && group.id() == core.get_group_id() &&
         group.linear_id() == core.get_group_linear_id() &&
         group.range() == core.get_group_range() && group.size() == member.range().size() &&
         member.id() == core.get_local_id() && member.linear_id() == core.get_local_linear_id() &&
         sycl::khr::leader_of(group) == core.leader() && sycl::khr::leader_of(member);
}

class index_spaces : public test::on_every_device {
 protected:
  template <int D>
  void expect_each_item_once(range<D> extent) {
    const size_t count = extent.size();
    int* visits = shared<int>(count + 1);
    queue
        .parallel_for(extent,
                      [=](sycl::item<D> item) {
                        size_t position = 0;
                        for (int d = 0; d < D; ++d) position = position * extent[d] + item[d];
                        visits[position] +=
                            item.get_linear_id() == position && item.get_range() == extent ? 1 : 2;
                      })
        .wait();
    EXPECT_EQ(std::count(visits, visits + count, 1), count) << extent[0] << " by " << extent[D - 1];
    EXPECT_EQ(visits[count], 0);
  }

  template <int D>
  void expect_consistent_ids(range<D> groups, range<D> local, id<D> offset = {}) {
    const range<D> global = groups * local;
    int* visits = shared<int>(global.size());
    const sycl::nd_range<D> space(global, local, offset);
    queue
        .parallel_for(
            space,
            [=](sycl::nd_item<D> item) {
              const sycl::group<D> group = item.get_group();
              const sycl::sub_group sub = item.get_sub_group();
              const size_t width = sub.get_max_local_range()[0];
              const size_t first = sub.get_group_linear_id() * width;
              size_t local_position = 0, group_position = 0;
              bool right = item.get_nd_range() == space && group.get_group_range() == groups;
              for (int d = 0; d < D; ++d) {
                right &=
                    item.get_global_id(d) == offset[d] + group[d] * local[d] + item.get_local_id(d);
                local_position = local_position * local[d] + item.get_local_id()[d];
                group_position = group_position * groups[d] + item.get_group(d);
              }
              right &= item.get_local_linear_id() == local_position;
              right &= item.get_group_linear_id() == group_position;
              right &= first + sub.get_local_linear_id() == local_position;
              right &= sub.get_local_linear_range() == std::min(width, local.size() - first);
              right &= sub.get_group_linear_range() == (local.size() + width - 1) / width;
              right &= sycl::khr::this_nd_item<D>() == item && sycl::khr::this_sub_group() == sub;
              right &= describes(sycl::khr::work_group<D>(group), group);
              right &= describes(sycl::khr::sub_group(sub), sub);
              visits[item.get_global_linear_id()] += right ? 1 : 2;
            })
        .wait();
    EXPECT_EQ(std::count(visits, visits + global.size(), 1), global.size())
        << "groups of " << local.size();
  }
};

TEST_P(index_spaces, a_range_runs_each_item_once) {
  for (const size_t count : {0, 1, 15, 16, 17, 100003}) expect_each_item_once(range<1>(count));
  for (const range<2> extent :
       {range<2>(1, 1), {7, 3}, {5, 33}, {0, 4}, {70001, 1}, {66000, 9}, {2, 70001}})
    expect_each_item_once(extent);
  for (const range<3> extent :
       {range<3>(3, 5, 7), {4, 3, 50}, {70001, 2, 1}, {2, 70001, 2}, {66000, 1, 8}})
    expect_each_item_once(extent);
}

TEST_P(index_spaces, the_ids_of_an_nd_item_agree) {
  const size_t largest = device.get_info<sycl::info::device::max_work_group_size>();
  for (const size_t local : {size_t{1}, size_t{7}, size_t{65}, largest})
    expect_consistent_ids<1>(3, local);
  expect_consistent_ids<2>({3, 2}, {5, 7});
  expect_consistent_ids<2>({66000, 1}, {1, 2});
  expect_consistent_ids<3>({2, 3, 2}, {3, 2, 16});
  expect_consistent_ids<3>({66000, 1, 2}, {1, 3, 1});
}

TEST_P(index_spaces, an_offset_moves_the_ids_but_not_the_linear_id) {
  expect_consistent_ids<2>({3, 2}, {5, 7}, {100, 9});

  size_t* seen = shared<size_t>(6);
  queue
      .submit([&](sycl::handler& commands) {
        commands.parallel_for(range<2>(2, 3), id<2>(10, 20), [=](sycl::item<2> item) {
          seen[item.get_linear_id()] = item[0] * 100 + item[1];
        });
      })
      .wait();
  EXPECT_EQ(std::vector(seen, seen + 6), (std::vector<size_t>{1020, 1021, 1022, 1120, 1121, 1122}));
}

TEST_P(index_spaces, ids_go_past_32_bits) {
  constexpr size_t first = size_t{1} << 32;
  size_t* seen = shared<size_t>(64);
  const auto note = [=](size_t i) {
    if (i >= first) seen[i - first] += i;
  };
  queue
      .parallel_for(sycl::nd_range<1>(61, 61, first),
                    [=](sycl::nd_item<1> item) { note(item.get_global_id(0)); })
      .wait();
  // PoCL needs more than a minute to start so many work-items.
  if (device.get_platform().get_info<sycl::info::platform::name>().starts_with("Portable"))
    queue.parallel_for(sycl::nd_range<1>(61, 1, first), [=](auto i) { note(i.get_global_id(0)); });
  else
    queue.parallel_for(range<1>(first + 61), note);
  queue.wait();
  for (size_t i = 0; i < 64; ++i) EXPECT_EQ(seen[i], i < 61 ? 2 * (first + i) : 0) << i;
}

TEST_P(index_spaces, an_item_keeps_its_value_outside_its_kernel) {
  auto* items =
      reinterpret_cast<sycl::nd_item<2>*>(shared<std::byte>(4 * sizeof(sycl::nd_item<2>)));
  queue
      .parallel_for(sycl::nd_range<2>({2, 2}, {1, 2}),
                    [=](sycl::nd_item<2> item) { items[item.get_global_linear_id()] = item; })
      .wait();
  EXPECT_TRUE(items[0] != items[1] && items[0].get_group() == items[1].get_group());
  EXPECT_TRUE(items[1].get_group() != items[2].get_group());
  EXPECT_TRUE(items[3].get_group().get_local_range() == range<2>(1, 2));
}

TEST_P(index_spaces, a_kernel_takes_an_id_a_number_or_auto) {
  int* sums = shared<int>(20);
  queue.parallel_for(range<1>(20), [=](id<1> i) { sums[i] += i; }).wait();
  queue.parallel_for(range<1>(20), [=](int i) { sums[i] += i; }).wait();
  queue.parallel_for(range<1>(20), [=](auto i) { sums[i] += i.get_id(0); }).wait();
  queue.parallel_for(range<1>(20), [=](sycl::item<1, false> i) { sums[i] += i; }).wait();
  for (int i = 0; i < 20; ++i) EXPECT_EQ(sums[i], 4 * i);
}

TEST_P(index_spaces, a_group_copies_to_and_from_local_memory_with_a_stride) {
  constexpr size_t count = 50;
  int* from = shared<int>(2 * count);
  int* to = shared<int>(3 * count, -1);
  for (size_t i = 0; i < 2 * count; ++i) from[i] = static_cast<int>(i);
  queue
      .submit([&](sycl::handler& commands) {
        const sycl::local_accessor<int> tile(count, commands);
        commands.parallel_for(sycl::nd_range<1>(20, 20), [=](sycl::nd_item<1> item) {
          const sycl::local_ptr<int> local = tile;
          item.async_work_group_copy(local, sycl::global_ptr<int>(from), count, 2).wait();
          item.wait_for(item.get_group().async_work_group_copy(sycl::global_ptr<int>(to), local + 1,
                                                               count - 1, 3));
        });
      })
      .wait();
  for (int i = 0; i < 3 * 49; ++i) EXPECT_EQ(to[i], i % 3 == 0 ? (i / 3 + 1) * 2 : -1) << i;
}

SPOKE_TEST_ON_EVERY_DEVICE(index_spaces);

}  // namespace
