#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/detail/work_group_member.hpp>
#include <sycl/detail/work_item_loops.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {

template <int Dimensions = 1>
class group : public detail::work_group_member<Dimensions> {
 public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;
  explicit group(const detail::group_place<Dimensions>& place) noexcept
      : detail::work_group_member<Dimensions>(place) {}

  id_type get_group_id() const noexcept { return this->place().group_id; }
  std::size_t get_group_id(int dimension) const noexcept {
    return detail::component(this->place().group_id, dimension);
  }
  std::size_t operator[](int dimension) const noexcept { return get_group_id(dimension); }
  range_type get_max_local_range() const noexcept { return this->get_local_range(); }
  std::size_t get_group_linear_range() const noexcept { return this->get_group_range().size(); }
  std::size_t get_local_linear_range() const noexcept { return this->get_local_range().size(); }
  bool leader() const noexcept { return this->get_local_linear_id() == 0; }

  // SYCL 1.2.1's names.
  id_type get_id() const noexcept { return get_group_id(); }
  std::size_t get_id(int dimension) const noexcept { return get_group_id(dimension); }
  std::size_t get_linear_id() const noexcept { return this->get_group_linear_id(); }

  template <typename Function>
  void parallel_for_work_item(const Function& function) const noexcept {
    detail::run_physical_items(this->place(), function);
  }
  template <typename Function>
  void parallel_for_work_item(range_type logical_range, const Function& function) const noexcept {
    detail::run_logical_items(this->place(), logical_range, function);
  }

  friend bool operator==(const group& left, const group& right) noexcept {
    return left.place().is_at(right.place());
  }
  friend bool operator!=(const group& left, const group& right) noexcept {
    return !(left == right);
  }
};

template <typename T>
struct is_group : std::false_type {};
template <int Dimensions>
struct is_group<group<Dimensions>> : std::true_type {};
template <>
struct is_group<sub_group> : std::true_type {};
template <typename T>
inline constexpr bool is_group_v = is_group<T>::value;

namespace detail {

// The base of a group that is a part of a sub-group. Such a class has `lanes()`, a bit for each
// member, `lane_of(member)` and `most_members()`.
struct partial_group {};
template <typename T>
inline constexpr bool is_partial_group = std::is_base_of_v<partial_group, T>;

template <typename T>
using if_group = only_if<is_group_v<T>>;
template <typename T>
using if_sub_group = only_if<std::is_same_v<std::decay_t<T>, sub_group> || is_partial_group<T>>;

}  // namespace detail

template <typename Group, detail::if_group<Group> = 0>
void group_barrier([[maybe_unused]] Group g, memory_scope scope = Group::fence_scope) {
  const bool reaches_beyond_group = scope > Group::fence_scope;
  if (reaches_beyond_group) atomic_fence(memory_order::release, scope);
  if constexpr (detail::is_partial_group<Group>)
    __spoke_barrier_among(g.lanes());
  else
    __spoke_barrier(detail::to_abi(Group::fence_scope));
  if (reaches_beyond_group) atomic_fence(memory_order::acquire, scope);
}

}  // namespace sycl
