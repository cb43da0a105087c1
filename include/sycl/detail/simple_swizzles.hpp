// The members that SYCL_SIMPLE_SWIZZLES asks for, such as `zyx()`. There are 672 of each family, so
// only the sizes that can use a family declare it.
#pragma once

namespace sycl::detail {

template <typename Derived, bool Declared>
struct xyzw_swizzles {};
template <typename Derived, bool Declared>
struct rgba_swizzles {};

#ifdef SYCL_SIMPLE_SWIZZLES
// clang-format off
#define SPOKE_SWIZZLE(name, ...) \
  constexpr auto name() { return static_cast<Derived&>(*this).template swizzle<__VA_ARGS__>(); } \
  constexpr auto name() const { \
    return static_cast<const Derived&>(*this).template swizzle<__VA_ARGS__>(); \
  }
// Each level adds one of the letters P, Q, R and S to a name, and its index to the list.
#define SPOKE_SWIZZLE_4(P, Q, R, S, name, ...) SPOKE_SWIZZLE(name, __VA_ARGS__) \
  SPOKE_SWIZZLE(name##P, __VA_ARGS__, 0) SPOKE_SWIZZLE(name##Q, __VA_ARGS__, 1) \
  SPOKE_SWIZZLE(name##R, __VA_ARGS__, 2) SPOKE_SWIZZLE(name##S, __VA_ARGS__, 3)
#define SPOKE_SWIZZLE_3(P, Q, R, S, name, ...) SPOKE_SWIZZLE(name, __VA_ARGS__) \
  SPOKE_SWIZZLE_4(P, Q, R, S, name##P, __VA_ARGS__, 0) SPOKE_SWIZZLE_4(P, Q, R, S, name##Q, __VA_ARGS__, 1) \
  SPOKE_SWIZZLE_4(P, Q, R, S, name##R, __VA_ARGS__, 2) SPOKE_SWIZZLE_4(P, Q, R, S, name##S, __VA_ARGS__, 3)
#define SPOKE_SWIZZLE_2(P, Q, R, S, name, index) \
  SPOKE_SWIZZLE_3(P, Q, R, S, name##P, index, 0) SPOKE_SWIZZLE_3(P, Q, R, S, name##Q, index, 1) \
  SPOKE_SWIZZLE_3(P, Q, R, S, name##R, index, 2) SPOKE_SWIZZLE_3(P, Q, R, S, name##S, index, 3)
#define SPOKE_SWIZZLES(P, Q, R, S) \
  template <typename Derived> struct P##Q##R##S##_swizzles<Derived, true> { \
    SPOKE_SWIZZLE_2(P, Q, R, S, P, 0) SPOKE_SWIZZLE_2(P, Q, R, S, Q, 1) \
    SPOKE_SWIZZLE_2(P, Q, R, S, R, 2) SPOKE_SWIZZLE_2(P, Q, R, S, S, 3) \
  };
SPOKE_SWIZZLES(x, y, z, w)
SPOKE_SWIZZLES(r, g, b, a)
// clang-format on
#undef SPOKE_SWIZZLES
#undef SPOKE_SWIZZLE_2
#undef SPOKE_SWIZZLE_3
#undef SPOKE_SWIZZLE_4
#undef SPOKE_SWIZZLE
#endif

}  // namespace sycl::detail
