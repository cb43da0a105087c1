// Math that trades precision for speed.
#pragma once

#include <sycl/abi/builtins.hpp>
#include <sycl/math.hpp>

namespace sycl {
namespace detail::approximate {

inline float exp10(float x) { return __spoke_math_native_exp2(x * 3.32192809F); }
inline float log10(float x) { return __spoke_math_native_log2(x) * 0.301029996F; }
inline float powr(float x, float y) {
  return __spoke_math_native_exp2(y * __spoke_math_native_log2(x));
}
inline float recip(float x) { return __spoke_math_native_divide(1, x); }
inline float tan(float x) {
  return __spoke_math_native_divide(__spoke_math_native_sin(x), __spoke_math_native_cos(x));
}

}  // namespace detail::approximate

namespace native {

#define SPOKE_NATIVE_MATH(name, arity, function)         \
  SPOKE_SCALAR_MATH(name, arity, float, float, function) \
  SPOKE_ON_REAL_ARRAYS(name, arity, function)
SPOKE_NATIVE_MATH(cos, 1, __spoke_math_native_cos)
SPOKE_NATIVE_MATH(divide, 2, __spoke_math_native_divide)
SPOKE_NATIVE_MATH(exp, 1, __spoke_math_native_exp)
SPOKE_NATIVE_MATH(exp10, 1, detail::approximate::exp10)
SPOKE_NATIVE_MATH(exp2, 1, __spoke_math_native_exp2)
SPOKE_NATIVE_MATH(log, 1, __spoke_math_native_log)
SPOKE_NATIVE_MATH(log10, 1, detail::approximate::log10)
SPOKE_NATIVE_MATH(log2, 1, __spoke_math_native_log2)
SPOKE_NATIVE_MATH(powr, 2, detail::approximate::powr)
SPOKE_NATIVE_MATH(recip, 1, detail::approximate::recip)
SPOKE_NATIVE_MATH(rsqrt, 1, __spoke_math_native_rsqrt)
SPOKE_NATIVE_MATH(sin, 1, __spoke_math_native_sin)
SPOKE_NATIVE_MATH(sqrt, 1, __spoke_math_native_sqrt)
SPOKE_NATIVE_MATH(tan, 1, detail::approximate::tan)

}  // namespace native

// These promise ten good bits, which a GPU's own instructions do not give for large angles or for
// logarithms near one.
namespace half_precision {

SPOKE_NATIVE_MATH(cos, 1, __builtin_cosf)
SPOKE_NATIVE_MATH(log, 1, __builtin_logf)
SPOKE_NATIVE_MATH(log10, 1, __builtin_log10f)
SPOKE_NATIVE_MATH(log2, 1, __builtin_log2f)
SPOKE_NATIVE_MATH(powr, 2, __builtin_powf)
SPOKE_NATIVE_MATH(sin, 1, __builtin_sinf)
SPOKE_NATIVE_MATH(tan, 1, __builtin_tanf)
#undef SPOKE_NATIVE_MATH
using native::divide;
using native::exp;
using native::exp10;
using native::exp2;
using native::recip;
using native::rsqrt;
using native::sqrt;

}  // namespace half_precision
}  // namespace sycl
