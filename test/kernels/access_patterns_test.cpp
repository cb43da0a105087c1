// Ways of using memory that the CPU's compiler reorders, merges or delays.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "harness/devices.hpp"

namespace {

using sycl::range;

template <typename T>
using relaxed = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

unsigned noise(std::size_t index) { return (index * 0x9e3779b97f4a7c15) >> 40U; }

class access_patterns : public test::on_every_device {
 protected:
  template <typename T>
  T* random(std::size_t count, unsigned limit) {
    T* values = shared<T>(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(noise(i + count) % limit);
    return values;
  }

  // The device must leave in `memory` what the host does, and change nothing else there.
  template <typename T, typename OnDevice, typename OnHost>
  void expect_same(T* memory, std::size_t count, OnDevice on_device, OnHost on_host) {
    const std::vector<T> before(memory, memory + count);
    on_host();
    const std::vector<T> wanted(memory, memory + count);
    ASSERT_NE(wanted, before);
    std::copy(before.begin(), before.end(), memory);
    on_device();
    queue.wait_and_throw();
    EXPECT_EQ(std::mismatch(wanted.begin(), wanted.end(), memory).second - memory, count)
        << "that element differs";
  }

  template <typename T, typename Body>
  void expect_as_in_a_loop(T* memory, std::size_t count, int items, Body body) {
    expect_same(
        memory, count,
        [&] { queue.parallel_for(range<1>(items), [=](sycl::id<1> i) { body(i[0]); }); },
        [&] {
          for (int i = 0; i < items; ++i) body(i);
        });
  }

  // Each work-item turns some fields of a record of its own, which lies anywhere.
  template <typename T, int Fields>
  void expect_scattered_records() {
    constexpr int records = 211;
    T* data = random<T>(records * Fields, 100);
    expect_as_in_a_loop(data, records * Fields, records, [=](int i) {
      if (i % 7 == 3) return;
      T* record = data + std::ptrdiff_t{i * 89 % records} * Fields;
      std::array<T, Fields> old{};
#pragma unroll
      for (int field = 0; field < Fields; ++field) old[field] = record[field];
#pragma unroll
      for (int field = 0; field < Fields; ++field)
        if (field != Fields - 2) record[field] = old[(field + 1) % Fields] + field;
    });
  }
};

TEST_P(access_patterns, scattered_records_keep_their_other_fields) {
  expect_scattered_records<std::uint8_t, 23>();
  expect_scattered_records<std::uint16_t, 14>();
  expect_scattered_records<float, 9>();
  expect_scattered_records<std::uint64_t, 5>();
}

TEST_P(access_patterns, a_field_is_read_after_a_store_that_may_change_it) {
  constexpr int records = 100;
  int* data = random<int>(3 * records, 1000);
  const int* which = random<int>(records, 3);
  expect_as_in_a_loop(data, 3 * records, records, [=](std::size_t i) {
    int* record = data + 3 * i;
    record[0] += record[1];
    record[which[i]] = -1;
    record[1] += record[2];
    record[2] += record[0];
  });
}

TEST_P(access_patterns, a_value_that_some_work_items_replace_is_read_first) {
  constexpr int items = 100;
  int* data = random<int>(2 * items, 1000);
  const int* wanted = random<int>(items, 2);
  expect_as_in_a_loop(data, 2 * items, items, [=](std::size_t i) {
    int old = -1;
    if (wanted[i] != 0) {
      old = data[i];
      data[i] = 5000;
    }
    data[items + i] = old;
  });
}

TEST_P(access_patterns, rows_of_any_length_are_walked_in_order) {
  constexpr int rows = 37;
  for (const int length : {1, 3, 4, 5, 8, 31}) {
    SCOPED_TRACE(length);
    unsigned* data = random<unsigned>(rows * length, 1000);
    expect_as_in_a_loop(data, rows * length, rows, [=](int row) {
      unsigned hash = 1;
      for (int k = 0; k < length; ++k) data[row * length + k] = hash += 31 * data[row * length + k];
    });
  }
}

TEST_P(access_patterns, a_product_is_right_for_heights_that_rows_do_not_divide) {
  for (const auto& shape : {std::array{1, 9, 2}, {131, 203, 7}, {258, 301, 0}, {517, 150, 3}}) {
    const int rows = shape[0], columns = shape[1], depth = shape[2];
    SCOPED_TRACE(rows);
    const int *a = random<int>(rows * depth, 50), *b = random<int>(depth * columns, 50);
    int* c = random<int>(rows * columns + 64, 50);
    const auto cell = [=](int y, int x) {
      if (y >= rows || x >= columns || y % 29 == 5) return;
      int sum = y;
      for (int k = 0; k < depth; ++k) sum += a[y * depth + k] * b[k * columns + x];
      if (sum % 3 != 0) c[y * columns + x] += sum + 1;
    };
    const sycl::nd_range<2> space(range<2>(rows / 4 * 4 + 4, columns / 8 * 8 + 8), {4, 8});
    expect_same(
        c, rows * columns + 64,
        [&] {
          queue.parallel_for(space, [=](sycl::nd_item<2> item) {
            cell(item.get_group(0) * item.get_local_range(0) + item.get_local_id(0),
                 item.get_global_id(1));
          });
        },
        [&] {
          for (int i = 0; i < rows * columns; ++i) cell(i / columns, i % columns);
        });
  }
}

TEST_P(access_patterns, the_first_dimension_may_be_the_consecutive_one) {
  for (const range<3>& size : {range<3>(1, 2, 9), range<3>(75, 3, 401), range<3>(200, 37, 11)}) {
    SCOPED_TRACE(size[0]);
    int* data = random<int>(size.size() + 64, 50);
    const auto cell = [=](std::size_t x, std::size_t y, std::size_t z) {
      data[(z * size[1] + y) * size[0] + x] += 1 + x + 1000 * y + 100000 * z;
    };
    expect_same(
        data, size.size() + 64,
        [&] { queue.parallel_for(size, [=](sycl::id<3> i) { cell(i[0], i[1], i[2]); }); },
        [&] {
          for (std::size_t i = 0; i < size.size(); ++i)
            cell(i % size[0], i / size[0] % size[1], i / size[0] / size[1]);
        });
  }
}

TEST_P(access_patterns, a_transposition_knows_its_groups) {
  const range<3> local(2, 4, 8), size = local * range<3>(2, 23, 27);
  int* data = random<int>(size.size(), 50);
  const auto cell = [=](int z, int y, int x, int mark) {
    data[(z * size[2] + x) * size[1] + y] += mark;
  };
  expect_same(
      data, size.size(),
      [&] {
        queue.parallel_for(sycl::nd_range<3>(size, local), [=](sycl::nd_item<3> item) {
          cell(item.get_global_id(0), item.get_global_id(1), item.get_global_id(2),
               item.get_local_id(1) + 4 * item.get_group(0) + 100 * item.get_group_range(2));
        });
      },
      [&] {
        for (std::size_t i = 0; i < size.size(); ++i) {
          const int x = i % size[2], y = i / size[2] % size[1], z = i / size[2] / size[1];
          cell(z, y, x, y % 4 + 4 * (z / 2) + 2700);
        }
      });
}

TEST_P(access_patterns, a_long_stream_is_whole_at_any_alignment) {
  constexpr int count = 100003;
  const int* in = random<int>(count, 1000);
  int* out = shared<int>(count + 64);
  for (const int shift : {0, 1, 8}) {
    SCOPED_TRACE(shift);
    expect_as_in_a_loop(out, count + 64, count, [=](int i) {
      if (in[i] != 7) out[i + shift] = in[i] + shift;
    });
  }
}

TEST_P(access_patterns, every_update_arrives_however_many_counters_there_are) {
  constexpr int updates = 1 << 20;
  for (const unsigned counters : {1U, 300U, 200000U}) {
    SCOPED_TRACE(counters);
    const unsigned* which = random<unsigned>(updates, counters);
    auto* records = shared<unsigned>(2 * counters);
    expect_same(
        records, 2 * counters,
        [&] {
          queue.parallel_for(range<1>(updates), [=](sycl::id<1> i) {
            unsigned* record = records + std::size_t{2} * which[i];
            relaxed<unsigned>(record[0]) += i[0] % 5;
            relaxed<unsigned>(record[1]).fetch_max(i[0]);
          });
        },
        [&] {
          for (int i = 0; i < updates; ++i) {
            records[2 * which[i]] += i % 5;
            records[2 * which[i] + 1] = i;
          }
        });
  }
}

TEST_P(access_patterns, one_work_item_s_additions_round_in_their_order) {
  constexpr int items = 40000, distance = 3;
  auto* sums = shared<float>(items * distance, 0x1p24F);
  queue
      .parallel_for(range<1>(items),
                    [=](sycl::id<1> i) {
                      for (int step = 0; step < 4; ++step) relaxed<float>(sums[i * distance]) += 1;
                      relaxed<float>(sums[i * distance]) += -0x1p24F;
                    })
      .wait_and_throw();
  EXPECT_EQ(std::count(sums, sums + std::ptrdiff_t{items} * distance, 0), items);
}

TEST_P(access_patterns, scattered_additions_of_one_work_item_round_as_in_a_loop) {
  constexpr int updates = 1000000, count = 1000003;  // so many that few recur soon
  auto* sums = shared<float>(count);
  const auto which = [](unsigned step) { return step % 256 == 0 ? 5 : step * step / 3 % count; };
  const auto amount = [](int step) { return step % 3 == 0 ? 0x1p24F : step % 7; };
  expect_same(
      sums, count,
      [&] {
        queue.single_task([=] {
          for (int i = 0; i < updates; ++i) relaxed<float>(sums[which(i)]) += amount(i);
        });
      },
      [&] {
        for (int i = 0; i < updates; ++i) sums[which(i)] += amount(i);
      });
}

TEST_P(access_patterns, additions_from_all_threads_reach_a_few_floats) {
  constexpr int items = 1 << 18, count = 8;
  auto* sums = shared<float>(count, 5);
  queue.parallel_for(range<1>(items), [=](sycl::id<1> i) { relaxed<float>(sums[i % count]) += 2; })
      .wait_and_throw();
  EXPECT_EQ(std::count(sums, sums + count, 5 + 2 * items / count), count);
}

TEST_P(access_patterns, each_work_item_indexes_small_arrays_its_own_way) {
  constexpr int items = 100;
  unsigned* data = random<unsigned>(items, 1 << 24);
  expect_as_in_a_loop(data, items, items, [=](int i) {
    static constexpr std::array<std::uint16_t, 6> weights = {3, 1000, 41, 5, 926, 7};
    std::array<unsigned, 7> counts{};
    for (unsigned rest = data[i]; rest != 0; rest /= 7) counts[rest % 7] += weights[rest % 6];
    data[i] = counts[data[i] % 7] + 3 * counts[2];
  });
}

TEST_P(access_patterns, lists_of_different_lengths_are_followed_in_groups) {
  constexpr int items = 96, links = 500;
  const int *starts = random<int>(items, links - 20), *lengths = random<int>(items, 20);
  const int* next = random<int>(links, links);
  int* sums = shared<int>(items);
  const auto follow = [=](int i) {
    int sum = 0;
    for (int k = starts[i]; k < starts[i] + lengths[i]; ++k) sum += next[next[k]];
    sums[i] = sum;
  };
  expect_same(
      sums, items,
      [&] {
        queue.parallel_for(sycl::nd_range<1>(items, 32),
                           [=](sycl::nd_item<1> item) { follow(item.get_global_id(0)); });
      },
      [&] {
        for (int i = 0; i < items; ++i) follow(i);
      });
}

TEST_P(access_patterns, strides_over_the_grid_and_butterflies_find_their_elements) {
  constexpr int items = 50, count = 1024;
  const int* in = random<int>(count, 1000);
  int* out = shared<int>(count);
  for (const int bit : {1, 3, 6}) {
    const std::size_t stride = items;
    expect_as_in_a_loop(out, count, items, [=](int first) {
      for (int i = first; i < count - 3; i += stride)
        out[i] = in[i ^ (1 << bit)] + 2 * in[i & ((1 << bit) - 1)] + 3 * in[i >> bit];
    });
  }
}

TEST_P(access_patterns, a_group_sees_its_own_updates_after_a_barrier) {
  constexpr int groups = 5, size = 32;
  int* counts = shared<int>(groups * size + 1);
  int* seen = shared<int>(groups * size);
  queue
      .parallel_for(sycl::nd_range<1>(groups * size, size),
                    [=](sycl::nd_item<1> item) {
                      const std::size_t i = item.get_global_id(0);
                      relaxed<int>(counts[i + 1]) += 3;
                      sycl::group_barrier(item.get_group());
                      seen[i] = item.get_local_id(0) == 0 ? 3 : counts[i];
                    })
      .wait_and_throw();
  EXPECT_EQ(std::count(seen, seen + groups * size, 3), groups * size);
}

void advance(int* __restrict to, const int* __restrict from) { *to = *from * 3 + 1; }

TEST_P(access_patterns, restrict_holds_for_one_call_only) {
  const std::size_t count = 1024;
  int* const both = random<int>(2 * count, 100);
  const auto run = [=, half = count, rounds = 9](std::size_t i) {
    for (int round = 0; round < rounds; ++round)
      advance(both + (round & 1) * half + i, both + ((round + 1) & 1) * half + i);
  };
  expect_same(
      both, 2 * count, [&] { queue.parallel_for(count, run); },
      [&] {
        for (std::size_t i = 0; i < count; ++i) run(i);
      });
}

// From the ninth size on, a kernel's code serves any size.
TEST_P(access_patterns, atomics_keep_values_across_a_barrier_at_every_group_size) {
  for (std::size_t size = 256; size > 246; --size) {
    const std::size_t count = 256 * size;
    const int* const added = random<int>(count, 1000);
    int* const totals = shared<int>(count);
    queue
        .parallel_for(sycl::nd_range<1>(count, size),
                      [=](sycl::nd_item<1> item) {
                        const int value = added[item.get_global_id(0)];
                        sycl::group_barrier(item.get_group());
                        relaxed<int>(totals[item.get_global_id(0)]).fetch_add(value);
                      })
        .wait_and_throw();
    EXPECT_TRUE(std::equal(added, added + count, totals)) << "in groups of " << size;
  }
}

TEST_P(access_patterns, lanes_that_set_every_bit_leave_every_bit_set) {
  unsigned* const bits = shared<unsigned>(1);
  queue.parallel_for(sycl::nd_range<1>(2048, 64), [=](sycl::nd_item<1> item) {
    relaxed<unsigned>(*bits).fetch_or(0xfU << 4 * (item.get_sub_group().get_local_linear_id() % 8));
  });
  queue.wait_and_throw();
  const auto sizes = device.get_info<sycl::info::device::sub_group_sizes>();
  const std::size_t lanes = *std::max_element(sizes.begin(), sizes.end());
  EXPECT_EQ(*bits, lanes >= 8 ? ~0U : (1U << 4 * lanes) - 1);
}

SPOKE_TEST_ON_EVERY_DEVICE(access_patterns);

}  // namespace
