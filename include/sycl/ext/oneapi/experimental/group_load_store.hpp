// sycl_ext_oneapi_group_load_store: a group moves a block of elements to or from its members.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/detail/elementwise.hpp>
#include <sycl/ext/oneapi/experimental/group_helpers.hpp>
#include <sycl/group.hpp>

namespace sycl::detail {

// Calls `move` with each of the caller's elements, which are a span, a vec or one value, and its
// place in the block.
template <typename Properties, typename Group, typename Own, typename Move>
void move_block(Group g, Own& own, const Move& move) {
  using plain = std::remove_const_t<Own>;
  sycl::group_barrier(g);
  if constexpr (is_any_span<plain> || array_traits<plain>::is_vec) {
    constexpr std::size_t count = [] {
      if constexpr (is_any_span<plain>)
        return plain::extent;
      else
        return plain::size();
    }();
    for (std::size_t i = 0; i < count; ++i)
      move(
          own[i],
          detail::place_in<ext::oneapi::experimental::data_placement_key, Properties, count>(g, i));
  } else {
    move(own, g.get_local_linear_id());
  }
  sycl::group_barrier(g);
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

// These are promises, which Spoke has no need of.
struct contiguous_memory_key : sycl::detail::compile_time_key {
  using value_t = property_value<contiguous_memory_key>;
};
struct full_group_key : sycl::detail::compile_time_key {
  using value_t = property_value<full_group_key>;
};
struct alignment_key : sycl::detail::compile_time_key {
  template <int Bytes>
  using value_t = property_value<alignment_key, std::integral_constant<int, Bytes>>;
};
inline constexpr contiguous_memory_key::value_t contiguous_memory{};
inline constexpr full_group_key::value_t full_group{};
template <int Bytes>
inline constexpr alignment_key::value_t<Bytes> alignment{};

template <typename Group, typename Iterator, typename Own, typename Properties = empty_properties_t,
          sycl::detail::if_group<Group> = 0>
void group_load(Group g, Iterator from, Own&& own, Properties = {}) {
  sycl::detail::move_block<Properties>(g, own, [&](auto& each, std::size_t i) { each = from[i]; });
}

template <typename Group, typename Own, typename Iterator, typename Properties = empty_properties_t,
          sycl::detail::if_group<Group> = 0>
void group_store(Group g, const Own& own, Iterator to, Properties = {}) {
  sycl::detail::move_block<Properties>(g, own, [&](auto& each, std::size_t i) { to[i] = each; });
}

}  // namespace sycl::ext::oneapi::experimental
