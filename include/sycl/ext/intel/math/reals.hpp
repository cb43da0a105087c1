// Functions of float and double: SYCL's own, a few that only CUDA has, and arithmetic with a named
// rounding.
#pragma once

#include <limits>

#include <sycl/detail/rounding.hpp>
#include <sycl/math.hpp>
#include <sycl/math_derived.hpp>
#include <sycl/math_two_results.hpp>

namespace sycl::detail {

// `excess` has the sign of the exact result less `nearest`. Finite operands may have overflowed.
template <rounding_mode Mode, typename T>
T round_again(T nearest, T excess, bool has_finite_operands) {
  if (Mode == rounding_mode::rte || !has_finite_operands) return nearest;
  if (__builtin_isinf(nearest)) excess = -nearest;
  const bool is_negative = nearest != 0 ? nearest < 0 : excess < 0;
  const bool upwards = Mode == rounding_mode::rtp || (Mode == rounding_mode::rtz && is_negative);
  return (upwards ? excess > 0 : excess < 0) ? adjacent(nearest, upwards) : nearest;
}

template <rounding_mode Mode, typename T>
T rounded_sum(T x, T y) {
#pragma clang fp contract(off) reassociate(off)
  const T sum = x + y, from_y = sum - x;
  if (Mode == rounding_mode::rtn && sum == 0) return -(-x - y);
  return round_again<Mode>(sum, (x - (sum - from_y)) + (y - from_y),
                           __builtin_isfinite(x) && __builtin_isfinite(y));
}

// The errors of these two are found on the mantissas, where they cannot underflow.
template <rounding_mode Mode, typename T>
T rounded_product(T x, T y) {
#pragma clang fp contract(off) reassociate(off)
  const T product = x * y;
  if constexpr (Mode == rounding_mode::rte) return product;
  int x_exponent = 0, y_exponent = 0;
  const T x_part = sycl::frexp(x, &x_exponent), y_part = sycl::frexp(y, &y_exponent);
  return round_again<Mode>(
      product, sycl::fma(x_part, y_part, -sycl::ldexp(product, -x_exponent - y_exponent)),
      __builtin_isfinite(x) && __builtin_isfinite(y));
}

template <rounding_mode Mode, typename T>
T rounded_quotient(T x, T y) {
  const T quotient = x / y;
  if constexpr (Mode == rounding_mode::rte) return quotient;
  int x_exponent = 0, y_exponent = 0;
  const T x_part = sycl::frexp(x, &x_exponent), y_part = sycl::frexp(y, &y_exponent);
  const T rest = sycl::fma(-sycl::ldexp(quotient, y_exponent - x_exponent), y_part, x_part);
  return round_again<Mode>(quotient, y < 0 ? -rest : rest,
                           __builtin_isfinite(x) && __builtin_isfinite(y) && y != 0);
}

}  // namespace sycl::detail

namespace sycl::ext::intel::math {

// NOLINTBEGIN(misc-unused-using-decls)
// clang-format off
using sycl::acos, sycl::acosh, sycl::asin, sycl::asinh, sycl::atan, sycl::atan2, sycl::atanh,
    sycl::cbrt, sycl::ceil, sycl::copysign, sycl::cos, sycl::cosh, sycl::cospi, sycl::erf,
    sycl::erfc, sycl::exp, sycl::exp10, sycl::exp2, sycl::expm1, sycl::fdim, sycl::floor,
    sycl::fmod, sycl::frexp, sycl::hypot, sycl::ilogb, sycl::ldexp, sycl::lgamma, sycl::log,
    sycl::log10, sycl::log1p, sycl::log2, sycl::logb, sycl::modf, sycl::nextafter, sycl::pow,
    sycl::pown, sycl::remainder, sycl::remquo, sycl::rint, sycl::round, sycl::rsqrt, sycl::sin,
    sycl::sinh, sycl::sinpi, sycl::sqrt, sycl::tan, sycl::tanh, sycl::tgamma, sycl::trunc;
// clang-format on
// NOLINTEND(misc-unused-using-decls)

#define SPOKE_OF_REALS(name, arity, ...)                                                   \
  template <typename T,                                                                    \
            sycl::detail::only_if<sycl::detail::is_real<sycl::detail::element_of<T>>> = 0> \
  T name(SPOKE_PARAMETERS_##arity(T)) {                                                    \
    return __VA_ARGS__;                                                                    \
  }
SPOKE_OF_REALS(inv, 1, T(1) / x)
SPOKE_OF_REALS(rcbrt, 1, T(1) / sycl::cbrt(x))
SPOKE_OF_REALS(rhypot, 2, T(1) / sycl::hypot(x, y))
SPOKE_OF_REALS(norm3d, 3, sycl::hypot(sycl::hypot(x, y), z))
SPOKE_OF_REALS(rnorm3d, 3, T(1) / math::norm3d(x, y, z))
SPOKE_OF_REALS(saturate, 1, sycl::fmin(sycl::fmax(x, T(0)), T(1)))
SPOKE_OF_REALS(cdfnorm, 1, sycl::erfc(x* static_cast<T>(-0.70710678118654752440)) / 2)
#undef SPOKE_OF_REALS

#define SPOKE_ROUNDED(name, T, arity, function, ...) \
  template <typename = T>                            \
  T name(SPOKE_PARAMETERS_##arity(T)) {              \
    return sycl::detail::function(__VA_ARGS__);      \
  }
#define SPOKE_ARITHMETIC(letter, T, suffix, mode)                                        \
  SPOKE_ROUNDED(letter##add_##suffix, T, 2, rounded_sum<rounding_mode::mode>, x, y)      \
  SPOKE_ROUNDED(letter##sub_##suffix, T, 2, rounded_sum<rounding_mode::mode>, x, -y)     \
  SPOKE_ROUNDED(letter##mul_##suffix, T, 2, rounded_product<rounding_mode::mode>, x, y)  \
  SPOKE_ROUNDED(letter##div_##suffix, T, 2, rounded_quotient<rounding_mode::mode>, x, y) \
  SPOKE_ROUNDED(letter##rcp_##suffix, T, 1, rounded_quotient<rounding_mode::mode>, T(1), x)
#define SPOKE_IN_MODE(suffix, mode)        \
  SPOKE_ARITHMETIC(f, float, suffix, mode) \
  SPOKE_ARITHMETIC(d, double, suffix, mode)
SPOKE_IN_MODE(rn, rte)
SPOKE_IN_MODE(rz, rtz)
SPOKE_IN_MODE(ru, rtp)
SPOKE_IN_MODE(rd, rtn)
#undef SPOKE_IN_MODE
#undef SPOKE_ARITHMETIC
#undef SPOKE_ROUNDED

inline float fmaf_rn(float x, float y, float z) { return sycl::fma(x, y, z); }
inline double fma_rn(double x, double y, double z) { return sycl::fma(x, y, z); }

}  // namespace sycl::ext::intel::math
