#pragma once

#include <type_traits>

#include <sycl/functional.hpp>
#include <sycl/math_derived.hpp>

namespace sycl {
namespace detail::derived {

template <typename T>
T abs(T x) {
  if constexpr (is_real<T>)
    return sycl::fabs(x);
  else
    return static_cast<T>(x > 0 ? static_cast<bits_of<T>>(x) : -static_cast<bits_of<T>>(x));
}

template <typename T>
T clamp(T x, T low, T high) {
  if constexpr (is_real<T>)
    return sycl::fmin(sycl::fmax(x, low), high);
  else
    return smaller(larger(x, low), high);
}

template <typename T>
T degrees(T radians) {
  constexpr auto factor = static_cast<computed_as<T>>(180 / pi<double>);
  return radians * factor;
}

template <typename T>
T radians(T degrees) {
  constexpr auto factor = static_cast<computed_as<T>>(pi<double> / 180);
  return degrees * factor;
}

template <typename T>
T mix(T x, T y, T share) {
  return x + (y - x) * share;
}

template <typename T>
T step(T edge, T x) {
  return x < edge ? T{0} : T{1};
}

template <typename T>
T smoothstep(T low, T high, T x) {
  const T t = derived::clamp((x - low) / (high - low), T{0}, T{1});
  return t * t * (3 - 2 * t);
}

template <typename T>
T sign(T x) {
  if (is_nan(x)) return 0;
  return x == 0 ? x : sycl::copysign(T{1}, x);
}

}  // namespace detail::derived

SPOKE_ELEMENTWISE(abs, 1, is_number, detail::derived::abs)
SPOKE_ELEMENTWISE(clamp, 3, is_number, detail::derived::clamp)
SPOKE_ELEMENTWISE(max, 2, is_number, detail::larger)
SPOKE_ELEMENTWISE(min, 2, is_number, detail::smaller)
SPOKE_ELEMENTWISE(degrees, 1, is_real, detail::derived::degrees)
SPOKE_ELEMENTWISE(mix, 3, is_real, detail::derived::mix)
SPOKE_ELEMENTWISE(radians, 1, is_real, detail::derived::radians)
SPOKE_ELEMENTWISE(sign, 1, is_real, detail::derived::sign)
SPOKE_ELEMENTWISE(smoothstep, 3, is_real_like_first, detail::derived::smoothstep)
SPOKE_ELEMENTWISE(step, 2, is_real_like_first, detail::derived::step)

// With scalar edges, the array comes last among the arguments but first among the types.
template <typename A, detail::only_if<detail::common<A>::is_real_array> = 0>
detail::value_of<A> smoothstep(detail::element_of<A> low, detail::element_of<A> high, const A& x) {
  using T = detail::element_of<A>;
  return detail::map_elements<detail::value_of<A>>(detail::derived::smoothstep<T>, low, high, x);
}
template <typename A, detail::only_if<detail::common<A>::is_real_array> = 0>
detail::value_of<A> step(detail::element_of<A> edge, const A& x) {
  using T = detail::element_of<A>;
  return detail::map_elements<detail::value_of<A>>(detail::derived::step<T>, edge, x);
}

// These win over the standard library's templates, which would compare whole arrays.
#define SPOKE_PREFERRED_BOUNDS(array, Size)                                                  \
  template <typename T, Size N, detail::only_if<detail::is_number<T>> = 0>                   \
  array<T, N> min(const array<T, N>& x, const array<T, N>& y) {                              \
    return detail::smaller(x, y);                                                            \
  }                                                                                          \
  template <typename T, Size N, detail::only_if<detail::is_number<T>> = 0>                   \
  array<T, N> max(const array<T, N>& x, const array<T, N>& y) {                              \
    return detail::larger(x, y);                                                             \
  }                                                                                          \
  template <typename T, Size N, detail::only_if<detail::is_number<T>> = 0>                   \
  array<T, N> clamp(const array<T, N>& x, const array<T, N>& low, const array<T, N>& high) { \
    return detail::map_elements<array<T, N>>(detail::derived::clamp<T>, x, low, high);       \
  }
SPOKE_PREFERRED_BOUNDS(vec, int)
SPOKE_PREFERRED_BOUNDS(marray, std::size_t)
#undef SPOKE_PREFERRED_BOUNDS

namespace detail {

// A parameter that takes what converts to `T`, but never better than another overload does.
template <typename T>
struct converted {
  template <typename From, only_if<std::is_convertible_v<From, T>> = 0>
  converted(From from) : value(static_cast<T>(from)) {}
  T value;
};
template <typename T>
using named_number = std::enable_if_t<is_number<T>, converted<T>>;

}  // namespace detail

// As in SYCL 1.2.1, `min<T>(x, y)` converts its arguments to the number type that it names.
template <typename T>
T min(detail::named_number<T> x, detail::named_number<T> y) {
  return detail::smaller(x.value, y.value);
}
template <typename T>
T max(detail::named_number<T> x, detail::named_number<T> y) {
  return detail::larger(x.value, y.value);
}
template <typename T>
T clamp(detail::named_number<T> x, detail::named_number<T> low, detail::named_number<T> high) {
  return detail::derived::clamp(x.value, low.value, high.value);
}

}  // namespace sycl
