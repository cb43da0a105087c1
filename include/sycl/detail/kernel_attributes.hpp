// Kernel attributes. On a lambda they belong to its type, where clang keeps a plugin's attribute
// only if the first argument is a string. These macros supply that string.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sycl::detail {

// As template arguments the sizes are constants, which a lambda need not capture.
template <std::size_t Axis, std::size_t... Sizes>
constexpr std::uint32_t required_size() {
  constexpr std::size_t count = sizeof...(Sizes);
  static_assert(count >= 1 && count <= 3, "a work-group has one, two or three dimensions");
  static_assert(((Sizes >= 1 && Sizes <= UINT32_MAX) && ...),
                "a required size must be between 1 and 4294967295");
  constexpr std::size_t sizes[] = {Sizes...};
  return Axis < count ? static_cast<std::uint32_t>(sizes[count - 1 - Axis]) : 1;
}

template <std::size_t Size>
constexpr std::uint32_t required_sub_group_size() {
  return required_size<0, Size>();
}

}  // namespace sycl::detail

#ifdef __SPOKE__
#define reqd_sub_group_size(...)                 \
  spoke_kernel_attribute("spoke.sub_group_size", \
                         ::sycl::detail::required_sub_group_size<(__VA_ARGS__)>())
#define reqd_work_group_size(...)                                                                  \
  spoke_kernel_attribute("spoke.work_group_size", ::sycl::detail::required_size<0, __VA_ARGS__>(), \
                         ::sycl::detail::required_size<1, __VA_ARGS__>(),                          \
                         ::sycl::detail::required_size<2, __VA_ARGS__>())
#define work_group_size_hint(...) \
  spoke_kernel_attribute("spoke.hint", ::sycl::detail::required_size<0, __VA_ARGS__>())
#define vec_type_hint(...) spoke_kernel_attribute("spoke.hint", sizeof(__VA_ARGS__))
#endif
