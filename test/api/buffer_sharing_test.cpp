// Buffers whose host memory is the program's business too: mutexes and allocators.
#include <thread>

#include "api/support.hpp"
#include "harness/devices.hpp"

namespace {

using ints = std::vector<int>;
using sycl::handler;
using sycl::property::buffer::use_mutex;
using test::contents;

template <typename T>
struct counting_allocator {
  using value_type = T;

  T* allocate(std::size_t count) {
    ++*live;
    return std::allocator<T>().allocate(count);
  }
  void deallocate(T* memory, std::size_t count) {
    --*live;
    std::allocator<T>().deallocate(memory, count);
  }

  int* live;
};

class buffer_sharing_test : public test::on_every_device {
 protected:
  sycl::event add_one(const sycl::accessor<int>& elements, const sycl::event& after = {}) {
    return queue.submit([&](handler& commands) {
      commands.require(elements);
      commands.depends_on(after);
      commands.parallel_for(elements.get_range(), [=](sycl::id<1> i) { ++elements[i]; });
    });
  }

  ints data{1, 2, 3, 4};
  std::mutex mutex;
};

TEST_P(buffer_sharing_test, the_program_and_commands_take_turns_through_the_mutex) {
  sycl::buffer buffer(data, use_mutex(mutex));
  add_one(buffer).wait();
  std::unique_lock lock(mutex);
  EXPECT_EQ(data, (ints{2, 3, 4, 5}));

  const sycl::event held = add_one(buffer);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_FALSE(test::is_complete(held));
  data[0] = 10;
  lock.unlock();
  queue.wait();
  lock.lock();
  EXPECT_EQ(data, (ints{11, 4, 5, 6}));
}

TEST_P(buffer_sharing_test, a_command_that_has_to_wait_leaves_the_mutex_free) {
  sycl::buffer buffer(data, use_mutex(mutex));
  test::gate gate(queue);
  add_one(buffer, gate.event);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  ASSERT_TRUE(mutex.try_lock());
  data[3] = 40;
  mutex.unlock();
  gate.open();
  EXPECT_EQ(contents(buffer), (ints{2, 3, 4, 41}));
}

TEST_P(buffer_sharing_test, no_update_is_lost_when_two_buffers_share_a_mutex) {
  constexpr int rounds = 300;  // more than there are threads for host tasks
  ints other(4);
  {
    sycl::buffer first(data, use_mutex(mutex));
    sycl::buffer second(other, use_mutex(mutex));
    for (int i = 0; i < rounds; ++i) {
      add_one(first);
      if (i % 100 == 0) queue.copy(sycl::accessor(first, 1, 3), sycl::accessor(second, 1, 3));
      const std::lock_guard lock(mutex);
      ++data[0];
    }
  }
  EXPECT_EQ(data, (ints{1 + 2 * rounds, 2 + rounds, 3 + rounds, 4 + rounds}));
  EXPECT_EQ(other[3], 4 + 201);
}

TEST_P(buffer_sharing_test, a_write_back_can_be_forced) {
  ints copy(4);
  for (const bool forced : {false, true}) {
    {
      sycl::buffer buffer(data);
      buffer.set_final_data(copy.begin());
      if (forced) buffer.set_write_back();
    }
    EXPECT_EQ(copy, forced ? data : ints(4));
  }
}

TEST_P(buffer_sharing_test, a_failed_write_back_is_an_asynchronous_error) {
  struct full_disk {
    int& operator*() const { throw std::length_error("no room"); }
    full_disk& operator++() { return *this; }
  };
  {
    sycl::buffer buffer(data);
    buffer.set_final_data(full_disk());
    add_one(buffer);
  }
  EXPECT_THROW(queue.wait_and_throw(), std::length_error);
}

TEST_P(buffer_sharing_test, host_memory_comes_from_the_allocator) {
  int live = 0;
  {
    sycl::buffer buffer(std::as_const(data), counting_allocator<int>{&live});
    EXPECT_EQ(live, 0);
    add_one(buffer);
    EXPECT_EQ(contents(buffer), (ints{2, 3, 4, 5}));
    EXPECT_EQ(live, 1);
    const sycl::buffer<int, 1, counting_allocator<int>> blank(8, {&live});
    EXPECT_EQ(live, 2);
  }
  EXPECT_EQ(live, 0);
  EXPECT_EQ(data, (ints{1, 2, 3, 4}));
}

SPOKE_TEST_ON_EVERY_DEVICE(buffer_sharing_test);

}  // namespace
