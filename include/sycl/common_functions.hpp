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
  return radians * static_cast<T>(180 / pi<double>);
}

template <typename T>
T radians(T degrees) {
  return degrees * static_cast<T>(pi<double> / 180);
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
SPOKE_ELEMENTWISE(smoothstep, 3, is_real, detail::derived::smoothstep)
SPOKE_ELEMENTWISE(step, 2, is_real, detail::derived::step)

}  // namespace sycl
