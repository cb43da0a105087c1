// Kernel attributes. On a lambda they belong to its type, where clang keeps a plugin's attribute
// only if the first argument is a string. These macros supply that string.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/aspect.hpp>

namespace sycl::detail {

inline constexpr std::size_t too_many_dimensions = SIZE_MAX;

// The size on `axis`, where axis 0 is the last dimension. It stops at UINT32_MAX, which no device
// offers. Only a call inside a cast inside a class template's argument keeps clang from having a
// lambda capture a constant that depends on a template parameter.
constexpr std::size_t size_on(int axis, std::size_t last) {
  if (axis != 0) return 1;
  return last <= UINT32_MAX ? last : UINT32_MAX;
}
constexpr std::size_t size_on(int axis, std::size_t first, std::size_t last) {
  return axis == 0 ? size_on(0, last) : size_on(axis - 1, first);
}
constexpr std::size_t size_on(int axis, std::size_t first, std::size_t middle, std::size_t last) {
  return axis == 0 ? size_on(0, last) : size_on(axis - 1, first, middle);
}
constexpr std::size_t size_on(int, std::size_t, std::size_t, std::size_t, std::size_t, ...) {
  return too_many_dimensions;
}

template <std::size_t Size>
struct required_size {
  static_assert(Size != too_many_dimensions, "a work-group has one, two or three dimensions");
  static_assert(Size != 0, "a required size must be at least 1");
  static constexpr auto value = static_cast<std::uint32_t>(Size);
};

template <typename... Sizes>
constexpr std::size_t count_sizes(Sizes...) {
  return sizeof...(Sizes);
}

inline constexpr std::uint64_t unknown_aspect = std::uint64_t{1} << 63;

template <typename... Aspects>
constexpr std::uint64_t aspect_bits(Aspects... aspects) {
  constexpr std::uint64_t known = std::extent_v<decltype(aspect_names)>;
  return (std::uint64_t{0} | ... |
          (static_cast<std::uint64_t>(aspects) < known
               ? std::uint64_t{1} << static_cast<std::uint64_t>(aspects)
               : unknown_aspect));
}

template <std::uint64_t Bits>
struct required_aspects {
  static_assert((Bits & unknown_aspect) == 0, "device_has takes enumerators of sycl::aspect");
  static constexpr std::uint64_t value = Bits;
};

}  // namespace sycl::detail

#ifdef __SPOKE__
#define SPOKE_REQUIRED_SIZE(...)                          \
  ::sycl::detail::required_size<static_cast<std::size_t>( \
      ::sycl::detail::size_on(__VA_ARGS__))>::value
#define SPOKE_GROUP_SIZE(...)                                               \
  SPOKE_REQUIRED_SIZE(0, __VA_ARGS__), SPOKE_REQUIRED_SIZE(1, __VA_ARGS__), \
      SPOKE_REQUIRED_SIZE(2, __VA_ARGS__),                                  \
      SPOKE_REQUIRED_SIZE(0, ::sycl::detail::count_sizes(__VA_ARGS__))
#define reqd_sub_group_size(...) \
  spoke_kernel_attribute("spoke.sub_group_size", SPOKE_REQUIRED_SIZE(0, (__VA_ARGS__)))
#define reqd_work_group_size(...) \
  spoke_kernel_attribute("spoke.work_group_size", SPOKE_GROUP_SIZE(__VA_ARGS__))
#define work_group_size_hint(...) \
  spoke_kernel_attribute("spoke.work_group_size_hint", SPOKE_GROUP_SIZE(__VA_ARGS__))
#define vec_type_hint(...) \
  spoke_kernel_attribute("spoke.vec_type_hint", #__VA_ARGS__, sizeof(__VA_ARGS__))
#define device_has(...)                                                               \
  spoke_kernel_attribute("spoke.device_has",                                          \
                         ::sycl::detail::required_aspects<static_cast<std::uint64_t>( \
                             ::sycl::detail::aspect_bits(__VA_ARGS__))>::value)
#endif
