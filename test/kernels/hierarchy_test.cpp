#include <cstddef>
#include <random>

#include "harness/devices.hpp"

namespace {

using std::size_t;

class hierarchy : public test::on_every_device {
 protected:
  template <typename... Arguments>
  void run(const Arguments&... arguments) {
    queue.submit([&](sycl::handler& commands) { commands.parallel_for_work_group(arguments...); })
        .wait_and_throw();
  }
};

TEST_P(hierarchy, runs_the_outer_scope_once_and_shares_its_variables) {
  constexpr size_t groups = 7;
  for (const size_t size : {1, 5, 64}) {
    size_t* results = shared<size_t>(groups * size);
    size_t* counts = shared<size_t>(groups);
    run(sycl::range(groups), sycl::range(size), [=](sycl::group<1> group) {
      size_t ids[64];
      size_t last = 0;
      const size_t visits = ++counts[group[0]];
      group.parallel_for_work_item([&](sycl::h_item<1> item) {
        ids[item.get_local_id(0)] = item.get_global_id(0);
        if (item.get_local_id(0) + 1 == size) last = item.get_global_id(0);
      });
      counts[group[0]] += 10 * last;
      group.parallel_for_work_item([&](sycl::h_item<1> item) {
        results[item.get_global_id(0)] = ids[size - 1 - item.get_local_id(0)] + visits;
      });
    });
    for (size_t g = 0; g < groups; ++g) EXPECT_EQ(counts[g], 1 + 10 * ((g + 1) * size - 1));
    for (size_t i = 0; i < groups * size; ++i)
      ASSERT_EQ(results[i], i / size * size + size - i % size) << i << " in groups of " << size;
  }
}

// The same code runs on the host, with a loop for the work-items.
template <typename ForEachItem>
void follow_script(const unsigned* script, size_t steps, unsigned* cells, unsigned* log,
                   ForEachItem for_each_item) {
  unsigned state = 1;
  unsigned chosen = 0;
  for (size_t step = 0; step < steps; ++step) {
    const unsigned choice = script[step] + cells[0];
    if (choice % 29 == 0) return;
    if (choice % 3 == 0)
      for (unsigned i = 0; i < choice % 4; ++i) *log = *log * 3 + cells[i] + state++;
    if (choice % 5 == 0) continue;
    if (choice % 2 == 0) {
      for_each_item([&](size_t i) { cells[i] = cells[i] * 7 + state + choice; });
    } else {
      for_each_item([&](size_t i) {
        if (i == choice % 4) chosen = cells[i];
      });
      state += chosen;
    }
  }
  *log += state;
}

TEST_P(hierarchy, follows_any_path_through_the_outer_scope) {
  constexpr size_t groups = 40, size = 37, steps = 12;
  unsigned* scripts = shared<unsigned>(groups * steps);
  unsigned* cells = shared<unsigned>(groups * size, 1);
  unsigned* logs = shared<unsigned>(groups);
  std::generate_n(scripts, groups * steps, std::mt19937(2020));
  run(sycl::range(groups), sycl::range(size), [=](sycl::group<1> group) {
    const size_t g = group[0];
    follow_script(scripts + g * steps, steps, cells + g * size, logs + g, [&](auto function) {
      group.parallel_for_work_item([&](sycl::h_item<1> item) { function(item.get_local_id(0)); });
    });
  });
  for (size_t g = 0; g < groups; ++g) {
    std::vector<unsigned> expected(size, 1);
    unsigned log = 0;
    follow_script(scripts + g * steps, steps, expected.data(), &log, [&](auto function) {
      for (size_t i = 0; i < size; ++i) function(i);
    });
    ASSERT_EQ(logs[g], log) << "group " << g;
    ASSERT_EQ(std::vector(cells + g * size, cells + (g + 1) * size), expected) << "group " << g;
  }
}

struct tally {
  size_t count = 100;
};

TEST_P(hierarchy, deals_a_logical_range_to_the_work_items_and_their_private_memory) {
  const sycl::range<2> size(3, 5);
  for (const sycl::range<2> logical : {sycl::range<2>(0, 4), {2, 3}, {3, 5}, {7, 11}}) {
    size_t* visits = shared<size_t>(2 * logical.size());
    size_t* tallies = shared<size_t>(2 * size.size());
    run(sycl::range(2, 1), size, [=](sycl::group<2> group) {
      sycl::private_memory<tally, 2> own[2] = {group, group};
      const size_t g = group[0];
      group.parallel_for_work_item(logical, [&](sycl::h_item<2> item) {
        visits[g * logical.size() + item.get_local().get_linear_id()] +=
            item.get_local_id() % sycl::id<2>(size) == item.get_physical_local_id();
        ++own[g](item).count;
      });
      group.parallel_for_work_item([&](sycl::h_item<2> item) {
        tallies[item.get_global().get_linear_id()] = own[g](item).count + own[1 - g](item).count;
      });
    });
    for (size_t i = 0; i < 2 * logical.size(); ++i) ASSERT_EQ(visits[i], 1U) << i;
    for (size_t i = 0; i < 2 * size.size(); ++i) {
      const size_t rows = (logical[0] + 2 - i / 5 % 3) / 3, columns = (logical[1] + 4 - i % 5) / 5;
      ASSERT_EQ(tallies[i], 200 + rows * columns) << i;
    }
  }
}

TEST_P(hierarchy, gives_a_group_of_no_stated_size_one_work_item) {
  constexpr size_t groups = 3, length = 301;
  size_t* visits = shared<size_t>(groups * length);
  size_t* totals = shared<size_t>(groups);
  run(sycl::range(groups), [=](sycl::group<1> group) {
    group.parallel_for_work_item(sycl::range(length), [&](sycl::h_item<1> item) {
      visits[item.get_global_id(0) * length + item.get_local_id(0)] +=
          item.get_physical_local_range(0);
    });
    group.parallel_for_work_item([&](sycl::h_item<1> item) { ++totals[item.get_global_id(0)]; });
  });
  run(sycl::range(groups), [=](sycl::group<1> group) {
    sycl::private_memory<tally> own(group);
    group.parallel_for_work_item(sycl::range(length), [&](auto item) { ++own(item).count; });
    group.parallel_for_work_item([&](auto item) { totals[group[0]] += own(item).count; });
  });
  for (size_t i = 0; i < groups * length; ++i) ASSERT_EQ(visits[i], 1U) << i;
  for (size_t g = 0; g < groups; ++g) EXPECT_EQ(totals[g], 101 + length);
}

TEST_P(hierarchy, copies_asynchronously_from_the_outer_scope) {
  constexpr size_t length = 50;
  int* values = shared<int>(2 * length);
  std::iota(values, values + 2 * length, 0);
  queue
      .submit([&](sycl::handler& commands) {
        const sycl::local_accessor<int> tile(length, commands);
        commands.parallel_for_work_group(sycl::range(2), sycl::range(8), [=](sycl::group<1> group) {
          const sycl::decorated_global_ptr<int> own(values + group[0] * length);
          const auto local = tile.get_multi_ptr<sycl::access::decorated::yes>();
          group.wait_for(group.async_work_group_copy(local, own, length));
          for (size_t i = 1; i < length; ++i) tile[i] += tile[i - 1];
          group.async_work_group_copy(own, local, length).wait();
        });
      })
      .wait_and_throw();
  EXPECT_EQ(values[length - 1], 1225);
  EXPECT_EQ(values[2 * length - 1], 3725);
}

TEST_P(hierarchy, ends_a_group_whose_leader_fails) {
  int* rounds = shared<int>(1);
  const auto count_until_failure = [=](sycl::group<1> group) {
    while (++*rounds < 10)
      group.parallel_for_work_item([&](sycl::h_item<1> item) {
        if (item.get_local_id(0) == 0 && *rounds == 3) __spoke_fail("the leader gives up");
      });
  };
  EXPECT_THROW(run(sycl::range(1), sycl::range(40), count_until_failure), sycl::exception);
  EXPECT_EQ(*rounds, 3);
}

TEST_P(hierarchy, refuses_a_range_that_overflows_and_skips_an_empty_one) {
  int* runs = shared<int>(1);
  const auto count = [=](sycl::group<1>) { ++*runs; };
  run(sycl::range(0), sycl::range(4), count);
  try {
    run(sycl::range(size_t{1} << 62), sycl::range(4), count);
    ADD_FAILURE() << "it ran";
  } catch (const sycl::exception& error) {
    EXPECT_EQ(error.code(), sycl::errc::nd_range);
  }
  EXPECT_EQ(*runs, 0);
}

SPOKE_TEST_ON_EVERY_DEVICE(hierarchy);

}  // namespace
