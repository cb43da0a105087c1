// The math functions that the C library also has.
//
// The scalar overloads are templates only so that the C library's win a tie, which keeps calls
// unambiguous after `using namespace sycl`.
#pragma once

#include <cstdint>
#include <limits>

#include <sycl/abi/builtins.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/half_type.hpp>

#define SPOKE_PARAMETERS_1(T) T x
#define SPOKE_PARAMETERS_2(T) T x, T y
#define SPOKE_PARAMETERS_3(T) T x, T y, T z
#define SPOKE_ARGUMENTS_1(T) T(x)
#define SPOKE_ARGUMENTS_2(T) T(x), T(y)
#define SPOKE_ARGUMENTS_3(T) T(x), T(y), T(z)

// Defines `name` for arguments of type `T`, as `function` of them converted to `As`.
#define SPOKE_SCALAR_MATH(name, arity, T, As, function) \
  template <typename = void>                            \
  T name(SPOKE_PARAMETERS_##arity(T)) {                 \
    return function(SPOKE_ARGUMENTS_##arity(As));       \
  }

#define SPOKE_MATH(name, arity, for_float, for_double)       \
  SPOKE_SCALAR_MATH(name, arity, float, float, for_float)    \
  SPOKE_SCALAR_MATH(name, arity, double, double, for_double) \
  SPOKE_SCALAR_MATH(name, arity, half, float, for_float)     \
  SPOKE_ON_REAL_ARRAYS(name, arity, sycl::name)

// Extends to arrays a function of a real number and an int.
#define SPOKE_MATH_WITH_INT(name)                                                          \
  template <typename A, typename K, detail::only_if<detail::common<A>::is_real_array> = 0, \
            detail::only_if<detail::goes_with<K, detail::with_element<A, int>>()> = 0>     \
  detail::value_of<A> name(const A& x, const K& k) {                                       \
    return detail::map_elements<detail::value_of<A>>(                                      \
        [](detail::element_of<A> each, int n) { return sycl::name(each, n); }, x, k);      \
  }

namespace sycl {

#define SPOKE_C_MATH(name, arity) SPOKE_MATH(name, arity, __builtin_##name##f, __builtin_##name)
SPOKE_C_MATH(acos, 1)
SPOKE_C_MATH(acosh, 1)
SPOKE_C_MATH(asin, 1)
SPOKE_C_MATH(asinh, 1)
SPOKE_C_MATH(atan, 1)
SPOKE_C_MATH(atanh, 1)
SPOKE_C_MATH(ceil, 1)
SPOKE_C_MATH(cos, 1)
SPOKE_C_MATH(cosh, 1)
SPOKE_C_MATH(erf, 1)
SPOKE_C_MATH(erfc, 1)
SPOKE_C_MATH(exp, 1)
SPOKE_C_MATH(exp10, 1)
SPOKE_C_MATH(exp2, 1)
SPOKE_C_MATH(expm1, 1)
SPOKE_C_MATH(fabs, 1)
SPOKE_C_MATH(floor, 1)
SPOKE_C_MATH(lgamma, 1)
SPOKE_C_MATH(log, 1)
SPOKE_C_MATH(log10, 1)
SPOKE_C_MATH(log1p, 1)
SPOKE_C_MATH(log2, 1)
SPOKE_C_MATH(logb, 1)
SPOKE_C_MATH(rint, 1)
SPOKE_C_MATH(round, 1)
SPOKE_C_MATH(sin, 1)
SPOKE_C_MATH(sinh, 1)
SPOKE_C_MATH(sqrt, 1)
SPOKE_C_MATH(tan, 1)
SPOKE_C_MATH(tanh, 1)
SPOKE_C_MATH(tgamma, 1)
SPOKE_C_MATH(trunc, 1)
SPOKE_C_MATH(atan2, 2)
SPOKE_C_MATH(copysign, 2)
SPOKE_C_MATH(fdim, 2)
SPOKE_C_MATH(fmax, 2)
SPOKE_C_MATH(fmin, 2)
SPOKE_C_MATH(fmod, 2)
SPOKE_C_MATH(hypot, 2)
SPOKE_C_MATH(pow, 2)
SPOKE_C_MATH(remainder, 2)
#undef SPOKE_C_MATH

SPOKE_MATH(rsqrt, 1, __spoke_math_rsqrt_f32, __spoke_math_rsqrt_f64)

namespace detail {

inline bool is_nan(float x) { return __builtin_isnan(x); }
inline bool is_nan(double x) { return __builtin_isnan(x); }

// glibc's is off by up to four units in the last place, so it gets one step of Newton's method.
inline double cube_root(double x) {
  const double root = __builtin_cbrt(x);
  const double refined = root - (root - x / (root * root)) / 3;
  return is_nan(refined) ? root : refined;
}

// The product is exact in float. The sum is rounded to odd, so that it can be rounded again.
inline float fma_of_halves(float x, float y, float z) {
  const float product = x * y, sum = product + z, from_z = sum - product;
  const float lost = (product - (sum - from_z)) + (z - from_z);
  const bool is_odd = (sycl::bit_cast<std::uint32_t>(sum) & 1U) != 0;
  return is_odd || lost == 0 || is_nan(lost) ? sum : adjacent(sum, lost > 0);
}

template <typename T>
T next_after(T from, T towards) {
  if (is_nan(from) || is_nan(towards)) return from + towards;
  return from == towards ? towards : adjacent(from, towards > from);
}

}  // namespace detail

SPOKE_MATH(cbrt, 1, __builtin_cbrtf, detail::cube_root)

SPOKE_SCALAR_MATH(fma, 3, float, float, __builtin_fmaf)
SPOKE_SCALAR_MATH(fma, 3, double, double, __builtin_fma)
SPOKE_SCALAR_MATH(fma, 3, half, float, detail::fma_of_halves)
SPOKE_ON_REAL_ARRAYS(fma, 3, sycl::fma)

SPOKE_SCALAR_MATH(nextafter, 2, float, float, detail::next_after)
SPOKE_SCALAR_MATH(nextafter, 2, double, double, detail::next_after)
SPOKE_SCALAR_MATH(nextafter, 2, half, half, detail::next_after)
SPOKE_ON_REAL_ARRAYS(nextafter, 2, sycl::nextafter)

#define SPOKE_EXPONENT_MATH(T, suffix)    \
  template <typename = void>              \
  T ldexp(T x, int k) {                   \
    return __builtin_ldexp##suffix(x, k); \
  }                                       \
  template <typename = void>              \
  int ilogb(T x) {                        \
    return __builtin_ilogb##suffix(x);    \
  }
SPOKE_EXPONENT_MATH(float, f)
SPOKE_EXPONENT_MATH(double, )
SPOKE_EXPONENT_MATH(half, f)
#undef SPOKE_EXPONENT_MATH
SPOKE_MATH_WITH_INT(ldexp)

template <typename A, detail::only_if<detail::common<A>::is_real_array> = 0>
detail::with_element<A, int> ilogb(const A& x) {
  return detail::map_elements<detail::with_element<A, int>>(
      [](auto each) { return sycl::ilogb(each); }, x);
}

#define SPOKE_NAN(T)                            \
  template <typename = void>                    \
  T nan(detail::bits_of<T>) {                   \
    return std::numeric_limits<T>::quiet_NaN(); \
  }
SPOKE_NAN(float)
SPOKE_NAN(double)
SPOKE_NAN(half)
#undef SPOKE_NAN

template <typename A, typename Code = detail::element_of<A>,
          detail::only_if<std::is_unsigned_v<Code> && sizeof(Code) >= 2> = 0>
auto nan(const A&) {
  using real = std::conditional_t<sizeof(Code) == 2, half,
                                  std::conditional_t<sizeof(Code) == 4, float, double>>;
  return detail::with_element<A, real>(std::numeric_limits<real>::quiet_NaN());
}

}  // namespace sycl
