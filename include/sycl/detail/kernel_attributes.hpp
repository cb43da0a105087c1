// Kernel attributes. On a lambda they belong to its type, where clang keeps a plugin's attribute
// only if the first argument is a string. These macros supply that string.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sycl::detail {

inline constexpr std::size_t too_many_dimensions = SIZE_MAX;

// The size on `axis`, where axis 0 is the last dimension; 0 if it is out of range. Only a call
// inside a cast inside a class template's argument keeps clang from having a lambda capture a
// constant that depends on a template parameter.
constexpr std::size_t size_on(int axis, std::size_t last) {
  if (axis != 0) return 1;
  return last <= UINT32_MAX ? last : 0;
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
  static_assert(Size != 0, "a required size must be between 1 and 4294967295");
  static constexpr auto value = static_cast<std::uint32_t>(Size);
};

}  // namespace sycl::detail

#ifdef __SPOKE__
#define SPOKE_REQUIRED_SIZE(...)                          \
  ::sycl::detail::required_size<static_cast<std::size_t>( \
      ::sycl::detail::size_on(__VA_ARGS__))>::value
#define reqd_sub_group_size(...) \
  spoke_kernel_attribute("spoke.sub_group_size", SPOKE_REQUIRED_SIZE(0, (__VA_ARGS__)))
#define reqd_work_group_size(...)                                                      \
  spoke_kernel_attribute("spoke.work_group_size", SPOKE_REQUIRED_SIZE(0, __VA_ARGS__), \
                         SPOKE_REQUIRED_SIZE(1, __VA_ARGS__), SPOKE_REQUIRED_SIZE(2, __VA_ARGS__))
#define work_group_size_hint(...) \
  spoke_kernel_attribute("spoke.hint", SPOKE_REQUIRED_SIZE(0, __VA_ARGS__))
#define vec_type_hint(...) spoke_kernel_attribute("spoke.hint", sizeof(__VA_ARGS__))
#endif
