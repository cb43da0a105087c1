// sycl_khr_group_interface: one short interface for work-groups, sub-groups and their members.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#if __cplusplus >= 202302L && __has_include(<mdspan>)
#include <mdspan>
#endif

#include <sycl/group.hpp>
#include <sycl/sub_group.hpp>
#include <sycl/version.hpp>

namespace sycl {
namespace detail {

// The part of the interface that needs C++23's std::extents. `Derived::sizes()` gives its range.
// `Extent` is std::dynamic_extent or a constant.
template <typename Derived, typename Size, std::size_t Extent, typename Dimensions>
class extents_members {};

#ifdef __cpp_lib_mdspan
template <typename Derived, typename Size, std::size_t Extent, int... Dimension>
class extents_members<Derived, Size, Extent, std::integer_sequence<int, Dimension...>> {
  using rank_type = std::size_t;

 public:
  using extents_type = std::extents<Size, (static_cast<void>(Dimension), Extent)...>;

  constexpr extents_type extents() const noexcept {
    if constexpr (rank_dynamic() == 0)
      return {};
    else
      return extents_type(static_cast<const Derived&>(*this).sizes()[Dimension]...);
  }
  constexpr Size extent(rank_type r) const noexcept { return extents().extent(r); }
  static constexpr rank_type rank() noexcept { return extents_type::rank(); }
  static constexpr rank_type rank_dynamic() noexcept { return extents_type::rank_dynamic(); }
  static constexpr std::size_t static_extent(rank_type r) noexcept {
    return extents_type::static_extent(r);
  }
};
#endif

template <typename Derived, typename Size, int Dimensions, std::size_t Extent = SIZE_MAX>
using with_extents =
    extents_members<Derived, Size, Extent, std::make_integer_sequence<int, Dimensions>>;

// What khr::work_group and khr::sub_group make of the `Core` group that they hold.
template <typename Derived, typename Core>
class group_interface : public with_extents<group_interface<Derived, Core>,
                                            typename Core::linear_id_type, Core::dimensions> {
 public:
  using id_type = typename Core::id_type;
  using linear_id_type = typename Core::linear_id_type;
  using range_type = typename Core::range_type;
  using size_type = linear_id_type;
  static constexpr int dimensions = Core::dimensions;
  static constexpr memory_scope fence_scope = Core::fence_scope;

  operator Core() const noexcept { return core_; }

  id_type id() const noexcept { return core_.get_group_id(); }
  linear_id_type linear_id() const noexcept { return core_.get_group_linear_id(); }
  range_type range() const noexcept { return core_.get_group_range(); }
  size_type size() const noexcept { return core_.get_local_linear_range(); }

  friend bool operator==(const Derived& left, const Derived& right) noexcept {
    return Core(left) == Core(right);
  }
  friend bool operator!=(const Derived& left, const Derived& right) noexcept {
    return !(left == right);
  }

 protected:
  explicit group_interface(const Core& core) noexcept : core_(core) {}

 private:
  friend with_extents<group_interface, linear_id_type, dimensions>;
  range_type sizes() const noexcept { return core_.get_local_range(); }

  Core core_;
};

template <typename Derived, typename Core>
Core core_of(const group_interface<Derived, Core>& g) noexcept {
  return g;
}

}  // namespace detail

namespace khr {

template <int Dimensions = 1>
class work_group : public detail::group_interface<work_group<Dimensions>, group<Dimensions>> {
 public:
  work_group(const group<Dimensions>& g) noexcept : work_group::group_interface(g) {}
};

class sub_group : public detail::group_interface<sub_group, sycl::sub_group> {
 public:
  sub_group(const sycl::sub_group& g) noexcept : group_interface(g) {}

  size_type max_size() const noexcept { return __spoke_sub_group_max_size(); }
};

template <typename ParentGroup>
class member_item
    : public detail::with_extents<member_item<ParentGroup>, typename ParentGroup::size_type,
                                  ParentGroup::dimensions, 1> {
 public:
  using id_type = typename ParentGroup::id_type;
  using linear_id_type = typename ParentGroup::linear_id_type;
  using range_type = typename ParentGroup::range_type;
  using size_type = typename ParentGroup::size_type;
  static constexpr int dimensions = ParentGroup::dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  member_item(detail::in_kernel, const ParentGroup& parent) noexcept
      : parent_(parent), index_(detail::core_of(parent).get_local_id()) {}

  id_type id() const noexcept { return index_; }
  linear_id_type linear_id() const noexcept {
    return static_cast<linear_id_type>(detail::linear_index(index_, range()));
  }
  range_type range() const noexcept { return detail::core_of(parent_).get_local_range(); }
  constexpr size_type size() const noexcept { return 1; }

  friend bool operator==(const member_item& left, const member_item& right) noexcept {
    return left.parent_ == right.parent_ && left.index_ == right.index_;
  }
  friend bool operator!=(const member_item& left, const member_item& right) noexcept {
    return !(left == right);
  }

 private:
  ParentGroup parent_;
  id_type index_;
};

template <typename Group, typename = decltype(detail::core_of(std::declval<Group>()))>
member_item<Group> get_member_item(const Group& g) noexcept {
  return {detail::in_kernel{}, g};
}

template <typename Group, typename = decltype(detail::core_of(std::declval<Group>()))>
bool leader_of(const Group& g) noexcept {
  return detail::core_of(g).leader();
}

template <typename ParentGroup>
bool leader_of(const member_item<ParentGroup>&) noexcept {
  return true;
}

}  // namespace khr
}  // namespace sycl
