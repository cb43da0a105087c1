// sycl_ext_oneapi_non_uniform_groups: parts of a sub-group, under their newer and older names. Only
// a part's members need to reach a group function together.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sycl/group_algorithms.hpp>

namespace sycl::detail {

// `Derived` has the linear ids and ranges.
template <typename Derived>
class part_of_sub_group : public partial_group {
 public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  id<1> get_group_id() const { return self().get_group_linear_id(); }
  id<1> get_local_id() const { return self().get_local_linear_id(); }
  range<1> get_group_range() const { return self().get_group_linear_range(); }
  range<1> get_local_range() const { return self().get_local_linear_range(); }
  bool leader() const { return self().get_local_linear_id() == 0; }

 private:
  const Derived& self() const { return static_cast<const Derived&>(*this); }
};

constexpr std::uint64_t lanes_below(std::uint32_t lane) {
  return lane < 64 ? (std::uint64_t{1} << lane) - 1 : ~std::uint64_t{0};
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <typename Parent>
class fragment : public sycl::detail::part_of_sub_group<fragment<Parent>> {
 public:
  fragment(sycl::detail::in_kernel, std::uint64_t lanes, std::uint32_t index, std::uint32_t count)
      : lanes_(lanes), index_(index), count_(count) {}

  std::uint32_t get_group_linear_id() const { return index_; }
  std::uint32_t get_group_linear_range() const { return count_; }
  std::uint32_t get_local_linear_id() const { return members_below(__spoke_sub_group_local_id()); }
  std::uint32_t get_local_linear_range() const { return __builtin_popcountll(lanes_); }

  static std::uint32_t most_members() { return __spoke_sub_group_max_size(); }
  std::uint64_t lanes() const { return lanes_; }
  std::uint32_t lane_of(std::uint32_t member) const {
    std::uint32_t lane = 0;
    for (std::uint32_t step = __spoke_sub_group_max_size() / 2; step != 0; step /= 2)
      if (members_below(lane + step) <= member) lane += step;
    return lane;
  }

 private:
  std::uint32_t members_below(std::uint32_t lane) const {
    return __builtin_popcountll(lanes_ & sycl::detail::lanes_below(lane));
  }

  std::uint64_t lanes_;
  std::uint32_t index_;
  std::uint32_t count_;
};

template <std::size_t Size, typename Parent>
class chunk : public sycl::detail::part_of_sub_group<chunk<Size, Parent>> {
  static_assert(Size != 0 && Size <= 64 && (Size & (Size - 1)) == 0,
                "a part of a sub-group has a power of two members, and at most 64");
  static constexpr std::uint32_t size = Size;

 public:
  chunk(sycl::detail::in_kernel, const Parent& parent) : parent_(parent) {
    if (size > __spoke_sub_group_max_size())
      __spoke_fail(
          "a part of a sub-group is larger than the sub-group; ask for a larger one with "
          "reqd_sub_group_size");
  }

  operator fragment<Parent>() const {
    return {sycl::detail::in_kernel{}, lanes(), get_group_linear_id(), get_group_linear_range()};
  }

  std::uint32_t get_group_linear_id() const { return parent_.get_local_linear_id() / size; }
  std::uint32_t get_group_linear_range() const { return parent_.get_local_linear_range() / size; }
  std::uint32_t get_local_linear_id() const { return __spoke_sub_group_local_id() % size; }
  std::uint32_t get_local_linear_range() const { return size; }

  static std::uint32_t most_members() { return size; }
  std::uint64_t lanes() const { return sycl::detail::lanes_below(size) << lane_of(0); }
  std::uint32_t lane_of(std::uint32_t member) const {
    return __spoke_sub_group_local_id() / size * size + member % size;
  }

 private:
  Parent parent_;
};

template <std::size_t Size, typename Parent, sycl::detail::if_sub_group<Parent> = 0>
chunk<Size, Parent> chunked_partition(Parent parent) {
  return {sycl::detail::in_kernel{}, parent};
}

template <typename Parent, sycl::detail::if_sub_group<Parent> = 0>
fragment<Parent> binary_partition(Parent parent, bool predicate) {
  std::uint64_t lanes = 0;
  if constexpr (sycl::detail::is_partial_group<Parent>) {
    const std::uint64_t own = std::uint64_t{predicate} << __spoke_sub_group_local_id();
    const std::uint64_t votes = sycl::reduce_over_group(parent, own, bit_or<>());
    lanes = predicate ? votes : parent.lanes() & ~votes;
  } else {
    const std::uint64_t votes = __spoke_ballot(predicate);
    lanes = predicate ? votes : sycl::detail::lanes_below(parent.get_local_linear_range()) & ~votes;
  }
  return {sycl::detail::in_kernel{}, lanes, predicate, 2};
}

template <typename Parent>
using ballot_group = fragment<Parent>;
template <std::size_t Size, typename Parent>
using fixed_size_group = chunk<Size, Parent>;
using opportunistic_group = fragment<sycl::sub_group>;

template <typename Parent>
ballot_group<Parent> get_ballot_group(Parent parent, bool predicate) {
  return experimental::binary_partition(parent, predicate);
}

template <std::size_t Size, typename Parent>
fixed_size_group<Size, Parent> get_fixed_size_group(Parent parent) {
  return experimental::chunked_partition<Size>(parent);
}

// The caller alone, which is all that every device can promise.
namespace this_kernel {
template <typename Group = opportunistic_group>
Group get_opportunistic_group() {
  return {sycl::detail::in_kernel{}, std::uint64_t{1} << __spoke_sub_group_local_id(), 0, 1};
}
}  // namespace this_kernel

template <typename T>
struct is_user_constructed_group : std::bool_constant<sycl::detail::is_partial_group<T>> {};
template <typename T>
struct is_fixed_topology_group
    : std::bool_constant<is_group_v<T> && !sycl::detail::is_partial_group<T>> {};
template <typename T>
inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;
template <typename T>
inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

}  // namespace sycl::ext::oneapi::experimental

template <typename Parent>
struct sycl::is_group<sycl::ext::oneapi::experimental::fragment<Parent>> : std::true_type {};
template <std::size_t Size, typename Parent>
struct sycl::is_group<sycl::ext::oneapi::experimental::chunk<Size, Parent>> : std::true_type {};
