// What DPC++'s extensions to the group algorithms share: a group with working memory, and the ways
// to deal elements out to its members.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/span.hpp>

namespace sycl::ext::oneapi::experimental {

template <typename Group, std::size_t Extent>
class group_with_scratchpad {
 public:
  group_with_scratchpad(Group g, span<std::byte, Extent> scratch) : group_(g), scratch_(scratch) {}

  Group get_group() const { return group_; }
  span<std::byte, Extent> get_memory() const { return scratch_; }

 private:
  Group group_;
  span<std::byte, Extent> scratch_;
};

// A member has consecutive elements, or every nth.
enum class data_placement_enum { blocked, striped };
using group_algorithm_data_placement = data_placement_enum;

#define SPOKE_PLACEMENT(name)                                                               \
  struct name##_key : sycl::detail::compile_time_key {                                      \
    template <data_placement_enum Placement>                                                \
    using value_t =                                                                         \
        property_value<name##_key, std::integral_constant<data_placement_enum, Placement>>; \
  };                                                                                        \
  template <data_placement_enum Placement>                                                  \
  inline constexpr name##_key::value_t<Placement> name {}
SPOKE_PLACEMENT(data_placement);
SPOKE_PLACEMENT(input_data_placement);
SPOKE_PLACEMENT(output_data_placement);
#undef SPOKE_PLACEMENT

inline constexpr auto data_placement_blocked = data_placement<data_placement_enum::blocked>;
inline constexpr auto data_placement_striped = data_placement<data_placement_enum::striped>;

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

template <typename T>
inline constexpr bool is_any_span = false;
template <typename T, std::size_t Extent>
inline constexpr bool is_any_span<span<T, Extent>> = true;

// Where the caller's element `i` of `Count` lies among all of the group's.
template <typename Key, typename Properties, std::size_t Count, typename Group>
std::size_t place_in(Group g, std::size_t i) {
  if constexpr (Properties::template has_property<Key>())
    if (Properties::template get_property<Key>().value ==
        ext::oneapi::experimental::data_placement_enum::striped)
      return i * g.get_local_linear_range() + g.get_local_linear_id();
  return g.get_local_linear_id() * Count + i;
}

}  // namespace sycl::detail
