#include <algorithm>
#include <cstdint>
#include <numeric>

#include "harness/devices.hpp"

namespace {

using sycl::memory_order;
using sycl::memory_scope;

template <typename T, memory_order Order = memory_order::relaxed>
using atomic = sycl::atomic_ref<T, Order, memory_scope::device>;

constexpr int items = 1000;

// What item `i` does to the cells, in a kernel or on the host.
template <typename T>
void update(T* cells, int i) {
  const auto value = static_cast<T>(i - 300);
  atomic<T>(cells[0]).fetch_add(value);
  atomic<T, memory_order::acq_rel>{cells[1]} -= 2;
  atomic<T>(cells[2]).fetch_min(value);
  atomic<T, memory_order::seq_cst>(cells[3]).fetch_max(value);
  const atomic<T> counter(cells[4]);
  for (T seen = counter.load(); !counter.compare_exchange_weak(seen, seen + 3);) {
  }
  atomic<T>{cells[5]} += atomic<T>(cells[6]).exchange(static_cast<T>(i));
  if constexpr (std::is_integral_v<T>) {
    atomic<T>{cells[7]} |= T{1} << i % 20;
    atomic<T>{cells[8]} &= ~(T{1} << i % 2);
    atomic<T>{cells[9]} ^= static_cast<T>(i / 999);
  }
}

// Adds 1 to the cell, by way of each kind of access.
template <typename T>
void step(T& cell, memory_order order, memory_scope scope) {
  const atomic<T> reference(cell);
  T seen = reference.load(order, scope);
  reference.store(seen + 5, order, scope);
  seen = reference.exchange(seen + 9, order, scope) + 4;
  sycl::atomic_fence(order, scope);
  reference.compare_exchange_strong(seen, seen - 7, order, scope);
  reference.fetch_max(seen - 6, order, scope);
  reference.fetch_sub(2, order, scope);
}

template <typename T>
void step_in_each_order(T& cell, memory_scope scope) {
  step(cell, memory_order::relaxed, scope);
  step(cell, memory_order::acquire, scope);
  step(cell, memory_order::release, scope);
  step(cell, memory_order::acq_rel, scope);
  step(cell, memory_order::seq_cst, scope);
}

class atomics : public test::on_every_device {
 protected:
  template <typename T>
  void expect_every_order_and_scope() {
    T* cells = shared<T>(2);
    queue
        .submit([&](sycl::handler& commands) {
          const sycl::local_accessor<T> local(1, commands);
          commands.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) {
            local[0] = 100;
            step_in_each_order(local[0], memory_scope::sub_group);
            step_in_each_order(local[0], memory_scope::system);
            step_in_each_order(cells[0], memory_scope::work_group);
            step_in_each_order(cells[0], memory_scope::device);
            step_in_each_order(cells[0], memory_scope::system);
            cells[1] = local[0];
          });
        })
        .wait();
    EXPECT_EQ(std::vector(cells, cells + 2), (std::vector<T>{15, 110}));
  }

  template <typename T>
  void expect_no_lost_updates() {
    SCOPED_TRACE(__PRETTY_FUNCTION__);
    T* in_kernel = shared<T>(10, 7);
    queue.parallel_for(items, [=](int i) { update(in_kernel, i); }).wait();
    T* on_host = shared<T>(10, 7);
    for (int i = 0; i < items; ++i) update(on_host, i);

    for (const T* cells : {in_kernel, on_host}) {
      EXPECT_EQ(cells[0], T{7 + 499500 - 300 * items});
      EXPECT_EQ(cells[1], static_cast<T>(7 - 2 * items));
      EXPECT_EQ(cells[2], static_cast<T>(std::is_signed_v<T> ? -300 : 0));
      EXPECT_EQ(cells[3], static_cast<T>(std::is_signed_v<T> ? 699 : -1));
      EXPECT_EQ(cells[4], T{7 + 3 * items});
      EXPECT_EQ(cells[5] + cells[6], T{14 + 499500});
      if (std::is_integral_v<T>) {
        EXPECT_EQ(std::vector(cells + 7, cells + 10), (std::vector<T>{0xfffff, 4, 6}));
      }
    }
  }
};

TEST_P(atomics, lose_no_update_in_any_type) {
  expect_no_lost_updates<int>();
  expect_no_lost_updates<unsigned>();
  expect_no_lost_updates<long long>();
  expect_no_lost_updates<unsigned long>();
  expect_no_lost_updates<float>();
  expect_no_lost_updates<double>();
}

TEST_P(atomics, work_at_every_order_and_scope) {
  expect_every_order_and_scope<long>();
  expect_every_order_and_scope<float>();
}

TEST_P(atomics, on_a_pointer_hand_out_each_element_once) {
  double* slots = shared<double>(items, -1);
  double** next = shared<double*>(1, slots);
  queue.parallel_for(items, [=](int i) { *atomic<double*>(*next)++ = i; }).wait();
  EXPECT_EQ(*next, slots + items);
  std::sort(slots, slots + items);
  for (int i = 0; i < items; ++i) ASSERT_EQ(slots[i], i);
}

TEST_P(atomics, count_in_local_memory) {
  constexpr int bins = 5;
  int* counts = shared<int>(bins);
  queue
      .submit([&](sycl::handler& commands) {
        const sycl::local_accessor<int> local(bins, commands);
        commands.parallel_for(sycl::nd_range<1>(items, 50), [=](sycl::nd_item<1> item) {
          using in_group = sycl::atomic_ref<int, memory_order::relaxed, memory_scope::work_group,
                                            sycl::access::address_space::local_space>;
          const std::size_t own = item.get_local_id(0);
          if (own < bins) in_group(local[own]).store(0);
          item.barrier();
          ++in_group(local[own * own % bins]);
          item.barrier();
          if (own < bins) atomic<int>{counts[own]} += in_group(local[own]);
        });
      })
      .wait();
  EXPECT_EQ(std::vector(counts, counts + bins), (std::vector{200, 400, 0, 0, 400}));
}

TEST_P(atomics, with_fences_publish_plain_writes_to_the_last_item) {
  int* values = shared<int>(items);
  int* state = shared<int>(2);
  queue
      .parallel_for(items,
                    [=](int i) {
                      values[i] = i;
                      sycl::atomic_fence(memory_order::release, memory_scope::device);
                      if (++atomic<int>(state[0]) != items) return;
                      sycl::atomic_fence(memory_order::acquire, memory_scope::device);
                      state[1] = std::accumulate(values, values + items, 0);
                    })
      .wait();
  EXPECT_EQ(state[1], 499500);
}

TEST_P(atomics, of_sycl_1_2_1_still_work) {
  int cells[3] = {0, 0, 5};
  {
    sycl::buffer<int> buffer(cells, 3);
    queue.submit([&](sycl::handler& commands) {
      const auto access = buffer.get_access<sycl::access::mode::atomic>(commands);
      commands.parallel_for(sycl::range<1>(items), [=](int i) {
        access[0].fetch_sub(2);
        sycl::atomic_fetch_max(access[1], i);
        int expected = 5;
        if (!access[2].compare_exchange_strong(expected, 6) && expected != 6) access[2].store(-1);
      });
    });
  }
  EXPECT_EQ(std::vector(cells, cells + 3), (std::vector{-2 * items, items - 1, 6}));
}

TEST_P(atomics, the_host_and_a_kernel_update_one_shared_counter) {
  require(sycl::aspect::usm_atomic_shared_allocations);
  using counter = sycl::atomic_ref<int, memory_order::seq_cst, memory_scope::system>;
  constexpr int device_updates = 20000;
  int* count = sycl::malloc_shared<int>(1, queue);
  *count = 0;
  const sycl::event kernel = queue.single_task([=] {
    for (int i = 0; i < device_updates; ++i) counter(*count).fetch_add(1);
  });
  int host_updates = 0;
  for (; host_updates < 2000; ++host_updates) {
    counter(*count).fetch_add(1);
    static_cast<void>(kernel.get_info<sycl::info::event::command_execution_status>());
  }
  queue.wait();
  EXPECT_EQ(*count, device_updates + host_updates);
  sycl::free(count, queue);
}

SPOKE_TEST_ON_EVERY_DEVICE(atomics);

}  // namespace
