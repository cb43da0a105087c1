// multi_ptr, casts between address spaces, span and device-copyable types.
#include <numeric>
#include <ranges>

#include "harness/devices.hpp"

namespace {

using sycl::access::address_space;
using sycl::access::decorated;
using pointers_test = test::on_every_device;

template <typename From, typename To>
constexpr bool only_explicit =
    std::is_constructible_v<To, From> && !std::is_convertible_v<From, To>;

static_assert(
    std::is_convertible_v<sycl::raw_local_ptr<int>, sycl::decorated_generic_ptr<const void>>);
static_assert(only_explicit<sycl::raw_generic_ptr<int>, sycl::raw_global_ptr<const int>>);
static_assert(only_explicit<sycl::raw_global_ptr<void>, sycl::raw_global_ptr<int>>);
static_assert(
    !std::is_constructible_v<sycl::raw_global_ptr<int>, sycl::raw_global_ptr<const void>>);
static_assert(!std::is_convertible_v<sycl::constant_ptr<int>, sycl::raw_generic_ptr<int>>);
static_assert(std::is_convertible_v<sycl::accessor<int>, sycl::raw_generic_ptr<void>>);
static_assert(!std::is_convertible_v<sycl::accessor<const int>, sycl::raw_global_ptr<int>>);
static_assert(!std::is_convertible_v<sycl::local_accessor<int>, sycl::raw_global_ptr<int>>);
using constant_accessor =
    sycl::accessor<int, 1, sycl::access_mode::read, sycl::target::constant_buffer>;
static_assert(
    std::is_same_v<decltype(sycl::multi_ptr(constant_accessor())),
                   sycl::multi_ptr<const int, address_space::constant_space, decorated::no>>);

static_assert(std::ranges::borrowed_range<sycl::span<int>> &&
              std::ranges::view<sycl::span<int, 2>>);
static_assert(sycl::is_device_copyable_v<const std::tuple<int, std::optional<float>>[2]>);
static_assert(!sycl::is_device_copyable_v<std::pair<int, std::string>[2]>);

enum : int { in_global = 1, in_local = 2, in_private = 4 };

// The casts that keep the pointer.
int spaces_of(const int* pointer) {
  const sycl::generic_ptr<const int> generic(pointer);
  return (sycl::address_space_cast<address_space::global_space, decorated::no>(pointer) ==
          pointer) *
             in_global +
         (sycl::khr::dynamic_addrspace_cast<address_space::local_space>(generic) == pointer) *
             in_local +
         (sycl::make_ptr<const int, address_space::private_space>(pointer) != nullptr) * in_private;
}

TEST_P(pointers_test, a_cast_keeps_a_pointer_only_in_its_own_space) {
  constexpr std::size_t items = 48;
  constexpr int expected[] = {in_global, in_local, in_private, in_private};
  auto* known = shared<std::array<int, 4>>(items);
  int* chosen = shared<int>(items);
  std::iota(chosen, chosen + items, 0);
  queue.submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> tile(24, commands);
    const int captured[2] = {};
    commands.parallel_for(sycl::nd_range<1>(items, 24), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_global_id(0);
      int mine[3] = {};
      known[i] = {spaces_of(chosen), spaces_of(&tile[1]), spaces_of(mine), spaces_of(captured)};
      const int* all[] = {chosen + i, &tile[item.get_local_id(0)], mine + i % 3, captured + 1};
      sycl::group_barrier(item.get_group());
      chosen[i] = spaces_of(all[chosen[i] % 4]);
    });
  });
  queue.wait();
  for (std::size_t i = 0; i < items; ++i) {
    EXPECT_EQ(known[i], std::to_array(expected)) << i;
    EXPECT_EQ(chosen[i], expected[i % 4]) << i;
  }
  EXPECT_EQ(spaces_of(chosen), in_global | in_local | in_private) << "on the host";
}

TEST_P(pointers_test, a_variable_of_the_groups_scope_is_local) {
  int* chosen = shared<int>(6);
  std::iota(chosen, chosen + 6, 0);
  queue.submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(sycl::range(1), sycl::range(6), [=](sycl::group<1> group) {
      int ours[6];
      group.parallel_for_work_item([&](sycl::h_item<1> item) {
        const std::size_t i = item.get_local_id(0);
        const int mine = ours[i] = chosen[i];
        const int* all[] = {chosen, ours + i, &mine};
        chosen[i] = spaces_of(all[mine % 3]);
      });
    });
  });
  queue.wait();
  EXPECT_EQ(std::vector(chosen, chosen + 6),
            (std::vector<int>{in_global, in_local, in_private, in_global, in_local, in_private}));
}

TEST_P(pointers_test, a_multi_ptr_moves_and_compares_as_a_pointer) {
  int* values = shared<int>(6);
  std::iota(values, values + 6, 10);
  queue.single_task([=] {
    const auto first = sycl::khr::static_addrspace_cast<address_space::global_space>(values);
    sycl::decorated_generic_ptr<int> last;
    last = first + 5;
    const sycl::raw_global_ptr<void> untyped = first;
    first[0] = *last-- + last[-1];
    first[1] = static_cast<int>(last - first);
    first[2] = first < last && nullptr < first && last != nullptr;
    first[3] = *sycl::raw_global_ptr<const int>(untyped);
  });
  queue.wait();
  EXPECT_EQ(std::vector(values, values + 4), (std::vector{28, 4, 1, 28}));
}

TEST_P(pointers_test, a_span_views_a_vector_with_a_usm_allocator) {
  require(sycl::aspect::usm_shared_allocations);
  using allocator = sycl::usm_allocator<int, sycl::usm::alloc::shared, 512>;
  std::vector<int, allocator> values({1, 2, 3, 4, 5}, allocator(queue));
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(values.data()) % 512, 0U);
  const sycl::span middle(values.begin() + 1, values.end() - 1);
  queue.single_task(
      [=] { middle.front() = middle.last<2>()[1] * static_cast<int>(middle.size()); });
  queue.wait();
  EXPECT_EQ(values[1], 12);
}

SPOKE_TEST_ON_EVERY_DEVICE(pointers_test);

}  // namespace
