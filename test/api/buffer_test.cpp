// Where a buffer's contents come from and go to, and who waits for whom.
#include <iterator>
#include <list>
#include <sstream>

#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

using ints = std::vector<int>;
using sycl::errc;
using sycl::handler;
using test::contents;

class buffer_test : public test::on_every_device {
 protected:
  template <typename Allocator>
  sycl::event twice(sycl::buffer<int, 1, Allocator>& buffer) {
    return twice(sycl::accessor(buffer));
  }

  sycl::event twice(const sycl::accessor<int>& elements) {
    return queue.submit([&](handler& commands) {
      commands.require(elements);
      commands.parallel_for(elements.get_range(), [=](sycl::id<1> i) { elements[i] *= 2; });
    });
  }

  ints data{1, 2, 3, 4};
  const ints original = data;
  const ints doubled{2, 4, 6, 8};
};

TEST_P(buffer_test, writes_back_only_to_memory_that_it_may_change) {
  const auto doubles = [&](auto buffer) {
    twice(buffer);
    return contents(buffer) == doubled;
  };
  EXPECT_TRUE(doubles(sycl::buffer(std::as_const(data))));
  EXPECT_TRUE(doubles(sycl::buffer(std::as_const(data).data(), sycl::range(4))));
  EXPECT_TRUE(doubles(sycl::buffer(data.begin(), data.end(), std::allocator<int>())));
  std::istringstream text("1 2 3 4");
  EXPECT_TRUE(
      doubles(sycl::buffer(std::istream_iterator<int>(text), std::istream_iterator<int>())));
  EXPECT_EQ(data, original);

  EXPECT_TRUE(doubles(sycl::buffer(data)));
  EXPECT_EQ(data, doubled);
  const std::shared_ptr<int[]> owned(new int[]{1, 2, 3, 4});
  EXPECT_TRUE(doubles(sycl::buffer<int>(owned, 4)));
  EXPECT_EQ(ints(owned.get(), owned.get() + 4), doubled);
}

TEST_P(buffer_test, final_data_replaces_the_write_back) {
  const auto run = [&](const std::function<void(sycl::buffer<int>&)>& configure) {
    sycl::buffer buffer(data);
    configure(buffer);
    twice(buffer);
  };
  ints copy(4);
  std::list<int> appended;
  const std::shared_ptr<int[]> owned(new int[4]());
  run([](auto& buffer) { buffer.set_final_data(); });
  run([](auto& buffer) { buffer.set_write_back(false); });
  run([&](auto& buffer) { buffer.set_final_data(copy.data()); });
  run([&](auto& buffer) { buffer.set_final_data(std::back_inserter(appended)); });
  run([&](auto& buffer) { buffer.set_final_data(std::weak_ptr(owned)); });
  EXPECT_EQ(data, original);
  EXPECT_EQ(copy, doubled);
  EXPECT_EQ(ints(appended.begin(), appended.end()), doubled);
  EXPECT_EQ(owned[3], 8);

  run([](auto& buffer) {
    buffer.set_write_back(false);
    buffer.set_write_back(true);
  });
  EXPECT_EQ(data, doubled);
}

TEST_P(buffer_test, uses_the_users_memory_in_place) {
  sycl::buffer buffer(data);
  twice(buffer).wait();
  EXPECT_EQ(data, device.get_info<sycl::info::device::host_unified_memory>() ? doubled : original);
  EXPECT_EQ(sycl::host_accessor(buffer).get_pointer(), data.data());
}

TEST_P(buffer_test, a_host_accessor_holds_back_only_work_on_its_part) {
  ints eight(8, 1);
  sycl::buffer whole(eight);
  sycl::buffer<int> front(whole, 0, 4);
  sycl::buffer<int> back(whole, 4, 4);
  {
    const sycl::host_accessor first(front);
    const sycl::event held = twice(front);
    twice(back).wait();
    EXPECT_FALSE(test::is_complete(held));
    first[0] = 10;
  }
  EXPECT_EQ(contents(whole), (ints{20, 2, 2, 2, 2, 2, 2, 2}));
}

TEST_P(buffer_test, only_the_host_takes_a_sub_buffer_that_is_not_aligned) {
  sycl::buffer whole(data);
  sycl::buffer<int> rest(whole, 1, 3);
  EXPECT_EQ(contents(rest), (ints{2, 3, 4}));
  EXPECT_TRUE(
      test::throws(errc::invalid, {"4 bytes", "mem_base_addr_align"}, [&] { twice(rest); }));
  EXPECT_TRUE(test::throws(errc::invalid, {"mem_base_addr_align"}, [&] {
    queue.submit([&](handler& commands) { rest.get_access(commands); });
  }));
  queue.submit([&](handler& commands) {
    const sycl::accessor elements(rest, commands, sycl::write_only_host_task);
    commands.host_task([=] { elements[0] = 7; });
  });
  EXPECT_EQ(contents(whole), (ints{1, 7, 3, 4}));
}

TEST_P(buffer_test, work_waits_for_all_host_accessors_of_a_thread) {
  sycl::buffer buffer(data);
  {
    const sycl::host_accessor outer(buffer);
    sycl::host_accessor(buffer, sycl::write_only)[0] = 10;
    EXPECT_FALSE(test::is_complete(twice(buffer)));
    outer[1] = 20;
  }
  EXPECT_EQ(contents(buffer), (ints{20, 40, 6, 8}));
}

TEST_P(buffer_test, a_host_task_may_hold_the_last_copy) {
  test::gate gate(queue);
  queue.submit([&](handler& commands) {
    sycl::buffer buffer(data);
    const sycl::accessor elements(buffer, commands, sycl::read_write_host_task);
    commands.depends_on(gate.event);
    commands.host_task([elements, buffer] { elements[0] = static_cast<int>(buffer.size()); });
  });
  gate.open();
  queue.wait();
  EXPECT_EQ(data[0], 4);
}

TEST_P(buffer_test, a_reinterpreted_buffer_shares_the_bytes) {
  sycl::buffer<int, 2> square(data.data(), {2, 2});
  auto line = square.reinterpret<int, 1>();
  twice(line);
  auto halves = square.reinterpret<short>(sycl::range(2, 4));
  EXPECT_EQ(sycl::host_accessor(halves)[1][2], 8);
}

TEST_P(buffer_test, an_empty_buffer_takes_every_command) {
  sycl::buffer<int> empty(0);
  twice(empty);
  queue.fill(sycl::accessor(empty), 1);
  queue.copy(sycl::accessor(empty), data.data()).wait();
  EXPECT_EQ(contents(empty), ints());
  EXPECT_EQ(data, original);
}

TEST_P(buffer_test, keeps_its_properties) {
  using namespace sycl::property::buffer;
  std::mutex mutex;
  const sycl::context elsewhere(device);
  sycl::buffer buffer(data, {use_mutex(mutex), context_bound(elsewhere)});
  EXPECT_EQ(buffer.get_property<use_mutex>().get_mutex_ptr(), &mutex);
  EXPECT_EQ(buffer.get_property<context_bound>().get_context(), elsewhere);
  EXPECT_TRUE(test::throws(errc::invalid, {}, [&] { buffer.get_property<use_host_ptr>(); }));
  twice(buffer);
  EXPECT_EQ(contents(buffer), doubled);
}

TEST_P(buffer_test, misuse_is_explained) {
  using grid = sycl::buffer<int, 2>;
  grid whole(sycl::range(4, 6));
  grid rows(whole, {1, 0}, {2, 6});
  EXPECT_TRUE(test::throws(errc::invalid, {"{2, 6}", "{3, 0}", "{4, 6}"},
                           [&] { grid(whole, {3, 0}, {2, 6}); }));
  EXPECT_TRUE(test::throws(errc::invalid, {"contiguous"}, [&] { grid(whole, {0, 0}, {2, 3}); }));
  EXPECT_TRUE(
      test::throws(errc::invalid, {"from a sub-buffer"}, [&] { grid(rows, {0, 0}, {1, 6}); }));
  EXPECT_TRUE(
      test::throws(errc::invalid, {"96", "20"}, [&] { whole.reinterpret<int>(sycl::range(5)); }));
  EXPECT_TRUE(test::throws(errc::memory_allocation, {"overflowed"},
                           [] { grid(sycl::range(SIZE_MAX / 2, 2)); }));

  sycl::accessor<int> orphan;
  {
    sycl::buffer buffer(data);
    orphan = sycl::accessor(buffer);
  }
  EXPECT_TRUE(test::throws(errc::invalid, {"destroyed"}, [&] { twice(orphan); }));
}

SPOKE_TEST_ON_EVERY_DEVICE(buffer_test);

}  // namespace
