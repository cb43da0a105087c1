// Each kernel passes values around a ring in local memory, where a missing or misplaced barrier
// changes the result.
#include <cstddef>

#include "harness/devices.hpp"

namespace {

using std::size_t;

struct ring {
  sycl::nd_item<2> item;
  size_t* slots;

  size_t size() const { return item.get_local_range().size(); }
  size_t group() const { return item.get_group_linear_id(); }

  // Returns the value of the member `distance` places on.
  [[gnu::noinline]] size_t pass(size_t value, size_t distance = 1) const {
    slots[item.get_local_linear_id()] = value;
    sycl::group_barrier(item.get_group());
    const size_t received = slots[(item.get_local_linear_id() + distance) % size()];
    item.barrier(sycl::access::fence_space::local_space);
    return received;
  }
};

class barriers : public test::on_every_device {
 protected:
  // `route` moves each member's id round the ring, `distance(group)` places in all.
  template <typename Route, typename Distance>
  void expect_rotation(Route route, Distance distance,
                       std::vector<sycl::range<2>> locals = {{1, 37}, {4, 16}}) {
    constexpr size_t groups = 5;
    for (const sycl::range<2> local : locals) {
      const size_t size = local.size();
      size_t* results = shared<size_t>(groups * size);
      queue
          .submit([&](sycl::handler& commands) {
            const sycl::local_accessor<size_t> slots(size, commands);
            commands.parallel_for(sycl::nd_range<2>(local * sycl::range<2>(groups, 1), local),
                                  [=](sycl::nd_item<2> item) {
                                    results[item.get_global_linear_id()] =
                                        route(ring{item, &slots[0]}, item.get_local_linear_id());
                                  });
          })
          .wait_and_throw();
      for (size_t i = 0; i < groups * size; ++i)
        ASSERT_EQ(results[i], (i + distance(i / size)) % size)
            << "item " << i << ", groups of " << size;
    }
  }
};

TEST_P(barriers, work_in_groups_of_any_shape) {
  const size_t largest = device.get_info<sycl::info::device::max_work_group_size>();
  expect_rotation([](ring r, size_t x) { return r.pass(r.pass(x), 20); }, [](size_t) { return 21; },
                  {{1, 1}, {1, 3}, {7, 5}, {33, 1}, {1, largest}, {largest / 32, 32}});
}

TEST_P(barriers, work_in_loop_nests_whose_bounds_differ_between_groups) {
  expect_rotation(
      [](ring r, size_t x) {
        for (size_t outer = 0; outer < r.group(); ++outer) {
          x = r.pass(x, 10);
          for (size_t inner = 0; inner < outer; ++inner) x = r.pass(x);
        }
        return x;
      },
      [](size_t group) { return 10 * group + group * (group - 1) / 2; });
}

TEST_P(barriers, work_in_branches_that_a_whole_group_takes) {
  expect_rotation(
      [](ring r, size_t x) {
        switch (r.group()) {
          case 0:
            x = r.pass(x, 3);
            [[fallthrough]];
          case 1:
            x = r.pass(x, 4);
            break;
          case 2:
            break;
          default:
            x = r.pass(r.pass(x));
        }
        return r.group() % 2 == 0 ? r.pass(x, 20) : x;
      },
      [](size_t group) { return std::array{27, 4, 20, 2, 22}[group]; });
}

TEST_P(barriers, work_with_break_continue_and_early_returns) {
  expect_rotation(
      [](ring r, size_t x) {
        if (r.group() == 0) return x;
        for (size_t step = 0;; ++step) {
          x = r.pass(x);
          if (step == 1) continue;
          if (r.group() == 1) return x;
          if (step >= r.group()) break;
          x = r.pass(x, 2);
        }
        return r.pass(x, 10);
      },
      [](size_t group) { return std::array{0, 1, 15, 18, 21}[group]; });
}

TEST_P(barriers, work_in_a_loop_that_ends_on_a_value_in_local_memory) {
  expect_rotation(
      [](ring r, size_t x) {
        size_t first = 0;
        do {
          x = r.pass(x);
          first = r.slots[1];
          r.item.barrier();
        } while (first != r.group() + 2);
        return x;
      },
      [](size_t group) { return group + 2; });
}

TEST_P(barriers, keep_private_arrays_and_the_results_of_divergent_loops) {
  expect_rotation(
      [](ring r, size_t x) {
        size_t kept[5] = {};
        size_t steps = 0;
        for (size_t n = x + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) ++steps;
        kept[steps % 5] = x;
        const size_t moved = r.pass(x, 6);
        for (size_t n = x + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) steps += 5;
        return moved + kept[steps % 5] - x + kept[(steps + 1) % 5];
      },
      [](size_t) { return 6; });
}

TEST_P(barriers, of_a_sub_group_may_be_reached_by_that_sub_group_alone) {
  constexpr size_t size = 128;
  size_t* results = shared<size_t>(size);
  size_t* width = shared<size_t>(1);
  queue
      .submit([&](sycl::handler& commands) {
        const sycl::local_accessor<size_t> slots(size, commands);
        commands.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
          const sycl::sub_group sub = item.get_sub_group();
          const size_t own = item.get_local_id(0);
          size_t value = own;
          for (size_t step = 0; step < sub.get_group_linear_id(); ++step) {
            slots[own] = value;
            sycl::group_barrier(sub);
            value = slots[own ^ (1 % sub.get_max_local_range()[0])];
            sycl::group_barrier(sub, sycl::memory_scope::device);
          }
          results[own] = value;
          if (own == 0) *width = sub.get_max_local_range()[0];
        });
      })
      .wait();
  for (size_t i = 0; i < size; ++i) EXPECT_EQ(results[i], i ^ (i / *width % 2 % *width));
}

SPOKE_TEST_ON_EVERY_DEVICE(barriers);

}  // namespace
