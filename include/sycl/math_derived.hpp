// The math functions that the C library lacks, with OpenCL's special values.
#pragma once

#include <limits>
#include <type_traits>

#include <sycl/math.hpp>

namespace sycl {
namespace detail::derived {

template <typename T>
inline constexpr T pi = static_cast<T>(3.14159265358979323846);
template <typename T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <typename T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

template <typename T>
T acospi(T x) {
  return sycl::acos(x) / pi<T>;
}
template <typename T>
T asinpi(T x) {
  return sycl::asin(x) / pi<T>;
}
template <typename T>
T atanpi(T x) {
  return sycl::atan(x) / pi<T>;
}
template <typename T>
T atan2pi(T y, T x) {
  return sycl::atan2(y, x) / pi<T>;
}

// Takes away whole turns, exactly, leaving [-1, 1].
template <typename T>
T within_one_turn(T x) {
  return x - 2 * sycl::rint(x / 2);
}

template <typename T>
T sinpi(T x) {
  const T turn = within_one_turn(x);
  const T size = sycl::fabs(turn);
  const T folded = size > static_cast<T>(0.5) ? 1 - size : size;
  return sycl::copysign(sycl::sin(pi<T> * folded), folded == 0 ? x : turn);
}

template <typename T>
T cospi(T x) {
  return sycl::sin(pi<T> * (static_cast<T>(0.5) - sycl::fabs(within_one_turn(x))));
}

template <typename T>
T tanpi(T x) {
  return sinpi(x) / cospi(x);
}

template <typename T>
T mad(T x, T y, T z) {
  return x * y + z;
}

template <typename T>
T maxmag(T x, T y) {
  if (sycl::fabs(x) > sycl::fabs(y)) return x;
  return sycl::fabs(y) > sycl::fabs(x) ? y : sycl::fmax(x, y);
}

template <typename T>
T minmag(T x, T y) {
  if (sycl::fabs(x) < sycl::fabs(y)) return x;
  return sycl::fabs(y) < sycl::fabs(x) ? y : sycl::fmin(x, y);
}

template <typename T>
T powr(T x, T y) {
  const bool is_undefined = !(x >= 0) || is_nan(y) || (y == 0 && (x == 0 || x == infinity<T>)) ||
                            (x == 1 && sycl::fabs(y) == infinity<T>);
  const T power = sycl::pow(sycl::fabs(x), y);
  return is_undefined ? not_a_number<T> : power;
}

template <typename T>
T pown(T x, int n) {
  if constexpr (std::is_same_v<T, float>) {
    // A float holds 24 bits of an exponent, so a larger one goes in two parts of the same sign.
    if (n > 1 << 24 || n < -(1 << 24))
      return sycl::pow(x, static_cast<T>(n - n % 128)) * sycl::pow(x, static_cast<T>(n % 128));
  }
  return sycl::pow(x, static_cast<T>(n));
}

template <typename T>
T rootn(T x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return not_a_number<T>;
  const T size = sycl::fabs(x);
  const auto degree = static_cast<T>(n);
  const T exponent = 1 / degree;
  T root = sycl::pow(size, exponent);
  // Rounding the exponent costs up to log(x) units in the last place: put them back.
  if (root > 0 && root < infinity<T>)
    root += root * (sycl::fma(-exponent, degree, T{1}) / degree * sycl::log(size));
  return n % 2 == 0 ? root : sycl::copysign(root, x);
}

}  // namespace detail::derived

#define SPOKE_DERIVED_MATH(name, arity) \
  SPOKE_MATH(name, arity, detail::derived::name, detail::derived::name)
SPOKE_DERIVED_MATH(acospi, 1)
SPOKE_DERIVED_MATH(asinpi, 1)
SPOKE_DERIVED_MATH(atanpi, 1)
SPOKE_DERIVED_MATH(atan2pi, 2)
SPOKE_DERIVED_MATH(sinpi, 1)
SPOKE_DERIVED_MATH(cospi, 1)
SPOKE_DERIVED_MATH(tanpi, 1)
SPOKE_DERIVED_MATH(mad, 3)
SPOKE_DERIVED_MATH(maxmag, 2)
SPOKE_DERIVED_MATH(minmag, 2)
SPOKE_DERIVED_MATH(powr, 2)
#undef SPOKE_DERIVED_MATH

#define SPOKE_INTEGER_POWERS(T, As)          \
  template <typename = void>                 \
  T pown(T x, int n) {                       \
    return detail::derived::pown<As>(x, n);  \
  }                                          \
  template <typename = void>                 \
  T rootn(T x, int n) {                      \
    return detail::derived::rootn<As>(x, n); \
  }
SPOKE_INTEGER_POWERS(float, float)
SPOKE_INTEGER_POWERS(double, double)
SPOKE_INTEGER_POWERS(half, float)
#undef SPOKE_INTEGER_POWERS
SPOKE_MATH_WITH_INT(pown)
SPOKE_MATH_WITH_INT(rootn)

}  // namespace sycl
