// Every kind of accessor, in kernels, copies and on the host.
#include <numeric>
#include <random>

#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

using ints = std::vector<int>;
using sycl::access_mode;
using sycl::errc;
using sycl::handler;
using sycl::target;
using test::contents;

static_assert(sizeof(sycl::accessor<int>) == 4 * sizeof(void*));
static_assert(std::random_access_iterator<sycl::accessor<int, 2>::iterator>);
static_assert(std::is_convertible_v<sycl::accessor<int>, sycl::accessor<const int>>);
static_assert(!std::is_convertible_v<sycl::accessor<const int>, sycl::accessor<int>>);
static_assert(std::is_convertible_v<sycl::local_accessor<int>, sycl::local_accessor<const int>>);

class accessor_test : public test::on_every_device {
 protected:
  static ints count_to(int count) {
    ints values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
  }

  ints data = count_to(24);
};

TEST_P(accessor_test, a_ranged_accessor_counts_from_its_offset) {
  sycl::buffer<int, 3> cube(data.data(), {2, 3, 4});
  sycl::buffer<int> seen(5);
  queue.submit([&](handler& commands) {
    const sycl::accessor part(cube, commands, {2, 2, 2}, {0, 1, 2}, sycl::read_only);
    const sycl::accessor out(seen, commands, sycl::write_only, sycl::no_init);
    commands.single_task([=] {
      out[0] = part[0][0][0];
      out[1] = part[{1, 1, 1}];
      out[2] = part.get_multi_ptr<sycl::access::decorated::no>()[1];
      out[3] = std::accumulate(part.begin(), part.end(), 0);
      out[4] = static_cast<int>(part.get_offset()[2] + part.size());
    });
  });
  EXPECT_EQ(contents(seen), (ints{6, 23, 1, 116, 10}));
  const auto part = cube.get_host_access(sycl::range(1, 2, 2), sycl::id(1, 0, 1));
  EXPECT_EQ(ints(part.rbegin(), part.rend()), (ints{18, 17, 14, 13}));
}

TEST_P(accessor_test, accessors_are_found_anywhere_in_a_closure_and_nowhere_else) {
  struct nested {
    char padding;
    std::array<sycl::accessor<int>, 2> inner;
  };
  sycl::buffer line(data);
  std::array<std::uintptr_t, 4> lookalike{};
  auto* seen = shared<std::array<std::uintptr_t, 4>>(1);
  queue.submit([&](handler& commands) {
    const nested both{0, {{{line, commands, 1, 3}, {line, commands, 1, 5}}}};
    std::memcpy(lookalike.data(), static_cast<const void*>(both.inner.data()), sizeof(lookalike));
    commands.single_task([both, seen, lookalike] {
      sycl::accessor<int> copy;
      copy = both.inner[0];
      copy[0] += both.inner[1][0];
      *seen = lookalike;
    });
  });
  EXPECT_EQ(contents(line)[3], 8);
  EXPECT_EQ(*seen, lookalike);
}

TEST_P(accessor_test, a_placeholder_must_be_required) {
  sycl::buffer line(data);
  const sycl::accessor<int, 0> first(line);
  const auto kernel = [=] { first = first + 7; };
  EXPECT_TRUE(first.is_placeholder());
  EXPECT_TRUE(test::throws(errc::kernel_argument, {"require"}, [&] { queue.single_task(kernel); }));
  for (int i = 0; i < 2; ++i)
    queue.submit([&](handler& commands) {
      commands.require(first);
      commands.single_task(kernel);
    });
  EXPECT_EQ((sycl::host_accessor<int, 0>(line)), 14);
}

TEST_P(accessor_test, a_kernel_knows_how_its_accessors_were_made) {
  sycl::buffer line(data);
  const sycl::accessor early(line, sycl::read_only);
  queue.submit([&](handler& commands) {
    commands.require(early);
    const sycl::accessor out(line, commands, 5, sycl::no_init);
    const sycl::accessor<const int> same = out;
    commands.single_task([=] {
      out[0] = early.is_placeholder();
      out[1] = out.is_placeholder();
      out[2] = early.has_property<sycl::property::no_init>();
      out[3] = out.has_property<sycl::property::no_init>();
      out[4] = same == out && same != early;
    });
  });
  const ints result = contents(line);
  EXPECT_EQ(ints(result.begin(), result.begin() + 6), (ints{1, 0, 0, 1, 1, 5}));
}

TEST_P(accessor_test, a_local_accessor_equals_only_its_copies) {
  sycl::local_accessor<int> earlier;
  for (int i = 0; i < 2; ++i)
    queue.submit([&](handler& commands) {
      const sycl::local_accessor<int> tile(4, commands);
      EXPECT_TRUE(tile != earlier);
      earlier = tile;
      EXPECT_TRUE(tile == earlier);
    });
}

TEST_P(accessor_test, local_accessors_do_not_overlap) {
  sycl::buffer<int, 2> grid(data.data(), {4, 6});
  queue.submit([&](handler& commands) {
    const sycl::accessor cells(grid, commands);
    const sycl::local_accessor<char, 0> bonus(commands);
    const sycl::local_accessor<double, 2> tile({2, 3}, commands);
    commands.parallel_for(sycl::nd_range<2>({4, 6}, {2, 3}), [=](sycl::nd_item<2> item) {
      if (item.get_group().leader()) bonus = 100;
      tile[item.get_local_id()] = cells[item.get_global_id()];
      sycl::group_barrier(item.get_group());
      cells[item.get_global_id()] =
          static_cast<int>(tile[1 - item.get_local_id(0)][2 - item.get_local_id(1)]) + bonus;
    });
  });
  const ints result = contents(grid);
  EXPECT_EQ(ints(result.begin(), result.begin() + 6), (ints{108, 107, 106, 111, 110, 109}));
  EXPECT_TRUE(test::throws(errc::kernel_argument, {"nd_range"}, [&] {
    queue.submit([&](handler& commands) {
      const sycl::local_accessor<int> tile(1, commands);
      commands.single_task([=] { tile[0] = 1; });
    });
  }));
}

TEST_P(accessor_test, the_spellings_of_sycl_1_2_1_work) {
  sycl::buffer line(data);
  sycl::buffer<int> total(1);
  total.get_access<access_mode::discard_write>()[0] = 0;
  queue.submit([&](handler& commands) {
    const auto in = line.get_access<sycl::access::mode::read, target::constant_buffer>(commands);
    const auto sum = total.get_access<sycl::access::mode::atomic>(commands);
    const sycl::accessor<int, 1, access_mode::read_write, target::local> tile(8, commands);
    commands.parallel_for<class old_sum>(sycl::nd_range<1>(24, 8), [=](sycl::nd_item<1> item) {
      tile.get_pointer()[item.get_local_id(0)] = in.get_pointer()[item.get_global_id(0)];
      item.barrier(sycl::access::fence_space::local_space);
      sum[0].fetch_add(tile[7 - item.get_local_id(0)]);
    });
  });
  EXPECT_EQ(total.get_access<access_mode::read>()[0], 276);
}

TEST_P(accessor_test, copies_and_fills_follow_the_shapes_of_both_sides) {
  sycl::buffer<int, 2> from(data.data(), {4, 6});
  sycl::buffer<int, 2> to(sycl::range(3, 4));
  queue.fill(sycl::accessor(to), -1);
  queue.fill(sycl::accessor(to, {2, 1}, {1, 0}), -2);
  queue.copy(sycl::accessor(from, {2, 3}, {1, 1}), sycl::accessor(to, {3, 2}, {0, 2}));
  queue.copy(std::make_shared<int>(50), sycl::accessor(to, {1, 1}, {2, 1}));
  EXPECT_EQ(contents(to), (ints{-1, -1, 7, 8, -2, -1, 9, 13, -2, 50, 14, 15}));

  ints column(4);
  queue.copy(sycl::accessor(from, {4, 1}, {0, 5}), column.data()).wait();
  EXPECT_EQ(column, (ints{5, 11, 17, 23}));
  EXPECT_TRUE(test::throws(errc::invalid, {"96", "48"},
                           [&] { queue.copy(sycl::accessor(from), sycl::accessor(to)); }));
}

TEST_P(accessor_test, a_copy_between_any_two_boxes_keeps_the_order_of_elements) {
  const sycl::range<3> whole(4, 4, 4);
  std::mt19937 random(7);
  const auto random_box = [&] {
    return sycl::range<3>(random() % 4 + 1, random() % 4 + 1, random() % 4 + 1);
  };
  const auto place = [](const sycl::range<3>& box, std::size_t n) {
    return (n / box[2] / box[1] * 4 + n / box[2] % box[1]) * 4 + n % box[2];
  };
  ints numbers(whole.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  sycl::buffer<int, 3> from(numbers.data(), whole);
  for (int round = 0; round < 100; ++round) {
    sycl::range<3> read = random_box();
    sycl::range<3> written = random_box();
    if (read.size() > written.size()) std::swap(read, written);
    ints got(whole.size());
    ints want(whole.size());
    for (std::size_t n = 0; n < written.size(); ++n)
      want[place(written, n)] = n < read.size() ? static_cast<int>(place(read, n)) : -2;
    {
      sycl::buffer<int, 3> to(got.data(), whole);
      queue.fill(sycl::accessor(to, written), -2);
      queue.copy(sycl::accessor(from, read), sycl::accessor(to, written));
    }
    ASSERT_EQ(got, want) << "round " << round;
  }
}

TEST_P(accessor_test, copies_are_equal_and_misuse_is_explained) {
  sycl::buffer line(data);
  const sycl::accessor one(line);
  sycl::accessor other(line);
  EXPECT_FALSE(one == other);
  other = one;
  EXPECT_TRUE(one == other);
  EXPECT_EQ(std::hash<sycl::accessor<int>>()(one), std::hash<sycl::accessor<int>>()(other));
  EXPECT_TRUE(
      test::throws(errc::invalid, {"{20}", "{5}", "{24}"}, [&] { sycl::accessor(line, 20, 5); }));
  EXPECT_TRUE(test::throws(errc::invalid, {"no_init"},
                           [&] { sycl::host_accessor(line, sycl::read_only, sycl::no_init); }));
}

SPOKE_TEST_ON_EVERY_DEVICE(accessor_test);

}  // namespace
