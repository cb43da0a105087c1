// Launches and copies at the edges of what CUDA offers directly. Every device must get them right.
#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "harness/devices.hpp"

namespace {

using limits = test::on_every_device;

template <typename T>
using device_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

TEST_P(limits, a_range_runs_each_item_once_past_the_grid_on_any_axis) {
  for (const sycl::range<3> size : {sycl::range<3>(4300000, 1, 1), sycl::range<3>(1, 600000, 32)}) {
    auto* visits = shared<std::uint8_t>(size.size());
    queue.parallel_for(size, [=](sycl::item<3> item) { ++visits[item.get_linear_id()]; }).wait();
    EXPECT_EQ(std::count(visits, visits + size.size(), 1), std::ptrdiff_t(size.size()));
  }
}

TEST_P(limits, an_nd_range_keeps_its_ids_past_the_grid_and_in_deep_groups) {
  const sycl::nd_range<3> spaces[] = {{{140002, 1, 3}, {2, 1, 3}},
                                      {{2, 140002, 3}, {2, 1, 3}},
                                      {{200, 10, 4}, {100, 5, 2}},
                                      {{2048, 1, 1}, {1024, 1, 1}}};
  for (const sycl::nd_range<3>& space : spaces) {
    const sycl::range<3> size = space.get_global_range(), local = space.get_local_range();
    auto* right = shared<std::uint8_t>(size.size());
    queue.parallel_for(space, [=](sycl::nd_item<3> item) {
      bool agrees = sycl::exclusive_scan_over_group(item.get_group(), std::size_t{1},
                                                    sycl::plus<>()) == item.get_local_linear_id();
      for (int i = 0; i < 3; ++i)
        agrees = agrees && item.get_group(i) == item.get_global_id(i) / local[i] &&
                 item.get_local_id(i) == item.get_global_id(i) % local[i] &&
                 item.get_group_range(i) == size[i] / local[i];
      right[item.get_global_linear_id()] += agrees;
    });
    queue.wait();
    EXPECT_EQ(std::count(right, right + size.size(), 1), std::ptrdiff_t(size.size()));
  }
}

TEST_P(limits, the_largest_group_runs_with_all_local_memory_and_many_live_values) {
  constexpr int live = 80;
  const std::size_t size = device.get_info<sycl::info::device::max_work_group_size>();
  const std::size_t count = device.get_info<sycl::info::device::local_mem_size>() / sizeof(int);
  int* values = shared<int>(live, 1);
  int* total = shared<int>(1);
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<int> memory(count, handler);
    handler.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
      const std::size_t id = item.get_local_id(0);
      int kept[live];
#pragma unroll
      for (int i = 0; i < live; ++i) kept[i] = values[(i + id) % live];
      for (std::size_t i = id; i < count; i += size) memory[i] = 1;
      sycl::group_barrier(item.get_group());
      int sum = 0;
      for (std::size_t i = id; i < count; i += size) sum += memory[count - 1 - i];
#pragma unroll
      for (int i = 0; i < live; ++i) sum += kept[i] * memory[i];
      sum = sycl::reduce_over_group(item.get_group(), sum, sycl::plus<>());
      if (id == 0) *total = sum;
    });
  });
  queue.wait();
  EXPECT_EQ(std::size_t(*total), count + size * live);
}

// Twice as many values cross each barrier as a thread of a full NVIDIA block has registers.
TEST_P(limits, the_largest_group_of_any_shape_keeps_many_values_across_barriers) {
  constexpr int live = 128, rounds = 3;
  const std::size_t size = device.get_info<sycl::info::device::max_work_group_size>();
  const auto mix = [](unsigned id, int count, auto exchange) {
    unsigned kept[live], sum = 0;
#pragma unroll
    for (int i = 0; i < live; ++i) kept[i] = id * (2 * i + 1);
    for (int round = 0; round < count; ++round) {
      const unsigned received = exchange(id + round);
#pragma unroll
      for (int i = 0; i < live; ++i) kept[i] = kept[i] * received + kept[(i + 1) % live];
    }
#pragma unroll
    for (const unsigned value : kept) sum = sum * 31 + value;
    return sum;
  };
  for (const sycl::range<2> local : {sycl::range<2>(1, size), sycl::range<2>(size / 8, 8)}) {
    auto* sums = shared<unsigned>(2 * size, rounds);
    queue.submit([&](sycl::handler& handler) {
      const sycl::local_accessor<unsigned> slots(size, handler);
      const sycl::nd_range<2> space(local * sycl::range<2>(2, 1), local);
      handler.parallel_for(space, [=](sycl::nd_item<2> item) {
        const std::size_t id = item.get_local_linear_id();
        unsigned& sum = sums[item.get_global_linear_id()];
        sum = mix(id, sum, [&](unsigned value) {
          sycl::group_barrier(item.get_group());
          slots[id] = value;
          sycl::group_barrier(item.get_group());
          return slots[size - 1 - id];
        });
      });
    });
    queue.wait_and_throw();
    for (std::size_t i = 0; i < 2 * size; ++i) {
      const unsigned id = i % size;
      ASSERT_EQ(sums[i], mix(id, rounds, [&](unsigned own) { return own + size - 1 - 2 * id; }))
          << "item " << i << " in rows of " << local[1];
    }
  }
}

TEST_P(limits, a_large_closure_is_indexed_and_a_mutable_one_is_written) {
  alignas(128) std::array<int, 900> table{};
  std::iota(table.begin(), table.end(), 5);
  int* out = shared<int>(table.size());
  queue.parallel_for(table.size(), [=](sycl::id<1> i) { out[i] = table[i]; }).wait();
  EXPECT_TRUE(std::equal(table.begin(), table.end(), out));

  struct counter {
    int* out;
    mutable int counts[4];
    void operator()() const {
      ++counts[out[0] % 4];
      out[0] = counts[out[1] % 4];
    }
  };
  out[1] = 1;
  queue.single_task(counter{out, {10, 20, 30, 40}}).wait();
  EXPECT_EQ(out[0], 21);
}

template <std::size_t Bytes>
void expect_exact_fills(sycl::queue& queue) {
  std::array<std::uint8_t, Bytes> pattern;
  std::iota(pattern.begin(), pattern.end(), 1);
  for (const std::size_t count : {3, 20001})
    for (const std::size_t offset : {1, 8}) {
      std::vector<std::uint8_t> want(count * Bytes + 16), got(want.size());
      for (std::size_t i = 0; i < count * Bytes; ++i) want[offset + i] = pattern[i % Bytes];
      auto* memory = sycl::malloc_device<std::uint8_t>(want.size(), queue);
      queue.memset(memory, 0, want.size()).wait();
      queue.fill(memory + offset, pattern, count).wait();
      queue.memcpy(got.data(), memory, got.size()).wait();
      sycl::free(memory, queue);
      EXPECT_TRUE(got == want) << count << " times " << Bytes << " bytes at " << offset;
    }
}

TEST_P(limits, a_fill_takes_any_pattern_at_any_address) {
  expect_exact_fills<2>(queue);
  expect_exact_fills<4>(queue);
  expect_exact_fills<8>(queue);
  expect_exact_fills<16>(queue);
  expect_exact_fills<100>(queue);
}

TEST_P(limits, a_copy_between_host_arrays_waits_for_the_work_before_it) {
  require(sycl::aspect::usm_host_allocations);
  sycl::queue in_order(queue.get_context(), device, sycl::property::queue::in_order());
  constexpr int steps = 200000;
  int* pinned = sycl::malloc_host<int>(1, in_order);
  int* counter = shared<int>(1);
  *pinned = 0;
  int ordinary = 0;
  in_order.single_task([=] {
    for (int i = 0; i < steps; ++i) device_atomic<int>(*counter).fetch_add(1);
    *pinned = device_atomic<int>(*counter).load();
  });
  in_order.memcpy(&ordinary, pinned, sizeof ordinary).wait();
  EXPECT_EQ(ordinary, steps);
  sycl::free(pinned, in_order);
}

TEST_P(limits, failed_items_are_reported_once_and_spoil_no_later_reduction) {
  std::vector<std::string> messages;
  sycl::queue watched(
      queue.get_context(), device,
      [&](const sycl::exception_list& errors) {
        for (const std::exception_ptr& error : errors) try {
            std::rethrow_exception(error);
          } catch (const sycl::exception& problem) {
            messages.emplace_back(problem.what());
          }
      },
      sycl::property::queue::in_order());
  constexpr std::size_t size = 100000;
  int* sum = sycl::malloc_device<int>(1, watched);
  for (const std::size_t first_bad : {size / 2, size}) {
    watched.memset(sum, 0, sizeof(int));
    watched.parallel_for(sycl::range<1>(size), sycl::reduction(sum, sycl::plus<>()),
                         [=](sycl::id<1> i, auto& total) {
                           if (i >= first_bad) __spoke_fail("the index is too large");
                           total += 1;
                         });
    int total = 0;
    watched.copy(sum, &total, 1);
    watched.wait_and_throw();
    if (first_bad == size) EXPECT_EQ(std::size_t(total), size);
    ASSERT_EQ(messages.size(), 1U);
    EXPECT_NE(messages[0].find("the index is too large"), std::string::npos) << messages[0];
  }
  sycl::free(sum, watched);
}

}  // namespace

SPOKE_TEST_ON_EVERY_DEVICE(limits);
