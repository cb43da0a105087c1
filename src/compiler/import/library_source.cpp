// OpenCL C's arithmetic is SYCL's. This file is compiled to bitcode, and gives the scalar forms of
// the headers' functions names that the importer can look up.
#include <cstddef>
#include <cstdint>

#include <sycl/common_functions.hpp>
#include <sycl/geometric_functions.hpp>
#include <sycl/integer_functions.hpp>
#include <sycl/math_native.hpp>
#include <sycl/math_two_results.hpp>

namespace {

using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using f16 = _Float16;
using f32 = float;
using f64 = double;

template <typename T>
using in_sycl = std::conditional_t<std::is_same_v<T, f16>, sycl::half, T>;

template <typename T>
in_sycl<T> to_sycl(T x) {
  return __builtin_bit_cast(in_sycl<T>, x);
}
template <typename T>
in_sycl<T>* to_sycl(T* address) {
  return reinterpret_cast<in_sycl<T>*>(address);
}

// Enough of a `marray` for the geometric functions, and much quicker to compile.
template <typename T, std::size_t N>
struct point {
  T& operator[](std::size_t i) { return elements[i]; }
  T operator[](std::size_t i) const { return elements[i]; }
  point operator-(point other) const {
    for (std::size_t i = 0; i < N; ++i) other[i] = elements[i] - other[i];
    return other;
  }

  T elements[N];
};

}  // namespace

template <typename T, std::size_t N>
struct sycl::detail::array_traits<point<T, N>> : array_traits<marray<T, N>> {
  template <typename U>
  using with_element = point<U, N>;
};

#define SPOKE_DEFINE(symbol, T, Result, function, parameters, ...)             \
  extern "C" Result __spoke_opencl_##symbol##_##T parameters {                 \
    return __builtin_bit_cast(Result, in_sycl<Result>(function(__VA_ARGS__))); \
  }
#define SPOKE_AS_1(symbol, function, T) SPOKE_DEFINE(symbol, T, T, function, (T x), to_sycl(x))
#define SPOKE_AS_2(symbol, function, T, Y) \
  SPOKE_DEFINE(symbol, T, T, function, (T x, Y y), to_sycl(x), to_sycl(y))
#define SPOKE_AS_3(symbol, function, T, Z) \
  SPOKE_DEFINE(symbol, T, T, function, (T x, T y, Z z), to_sycl(x), to_sycl(y), to_sycl(z))

// Each of these defines sycl::name for one type.
#define SPOKE_OF_ONE(name, T) SPOKE_AS_1(name, sycl::name, T)
#define SPOKE_OF_TWO(name, T) SPOKE_AS_2(name, sycl::name, T, T)
#define SPOKE_OF_THREE(name, T) SPOKE_AS_3(name, sycl::name, T, T)
#define SPOKE_TO_INT(name, T) SPOKE_DEFINE(name, T, int, sycl::name, (T x), x)
#define SPOKE_WITH_INT(name, T) SPOKE_AS_2(name, sycl::name, T, int)
#define SPOKE_WITH_SECOND(name, T) SPOKE_AS_2(name, sycl::name, T, T*)
#define SPOKE_WITH_SECOND_INT(name, T) SPOKE_AS_2(name, sycl::name, T, int*)
#define SPOKE_OF_TWO_WITH_SECOND_INT(name, T) SPOKE_AS_3(name, sycl::name, T, int*)
#define SPOKE_FAST_OF_ONE(name, T)                 \
  SPOKE_AS_1(native_##name, sycl::native::name, T) \
  SPOKE_AS_1(half_##name, sycl::half_precision::name, T)
#define SPOKE_FAST_OF_TWO(name, T)                    \
  SPOKE_AS_2(native_##name, sycl::native::name, T, T) \
  SPOKE_AS_2(half_##name, sycl::half_precision::name, T, T)

#define SPOKE_GEOMETRIC_IN(name, T, N, ...)                                                \
  extern "C" void __spoke_opencl_##name##N##d_##T(void* result, const point<T, N>& p,      \
                                                  [[maybe_unused]] const point<T, N>& q) { \
    *static_cast<decltype(sycl::name(__VA_ARGS__))*>(result) = sycl::name(__VA_ARGS__);    \
  }
#define SPOKE_GEOMETRIC(name, T, ...)         \
  SPOKE_GEOMETRIC_IN(name, T, 1, __VA_ARGS__) \
  SPOKE_GEOMETRIC_IN(name, T, 2, __VA_ARGS__) \
  SPOKE_GEOMETRIC_IN(name, T, 3, __VA_ARGS__) \
  SPOKE_GEOMETRIC_IN(name, T, 4, __VA_ARGS__)
#define SPOKE_OF_POINT(name, T) SPOKE_GEOMETRIC(name, T, p)
#define SPOKE_OF_POINTS(name, T) SPOKE_GEOMETRIC(name, T, p, q)
#define SPOKE_OF_POINTS_IN_SPACE(name, T) \
  SPOKE_GEOMETRIC_IN(name, T, 3, p, q) SPOKE_GEOMETRIC_IN(name, T, 4, p, q)

// Applies `define` to a type and each of the names that follow.
#define SPOKE_EACH(define, T, ...) SPOKE_SCAN(SPOKE_SCAN(SPOKE_NEXT(define, T, __VA_ARGS__)))
#define SPOKE_NEXT(define, T, name, ...) \
  define(name, T) __VA_OPT__(SPOKE_NEXT_LATER SPOKE_PARENTHESES(define, T, __VA_ARGS__))
#define SPOKE_NEXT_LATER() SPOKE_NEXT
#define SPOKE_PARENTHESES ()
#define SPOKE_SCAN(...) SPOKE_SCAN_4(SPOKE_SCAN_4(__VA_ARGS__))
#define SPOKE_SCAN_4(...) SPOKE_SAME(SPOKE_SAME(SPOKE_SAME(__VA_ARGS__)))
#define SPOKE_SAME(...) __VA_ARGS__

// For half, the importer uses the others through float.
#define SPOKE_ANY_REAL(T)                               \
  SPOKE_EACH(SPOKE_WITH_SECOND, T, fract, modf, sincos) \
  SPOKE_EACH(SPOKE_WITH_SECOND_INT, T, frexp, lgamma_r) \
  SPOKE_OF_TWO_WITH_SECOND_INT(remquo, T)               \
  SPOKE_OF_TWO(nextafter, T)                            \
  SPOKE_OF_THREE(fma, T)

#define SPOKE_REAL(T)                                                                            \
  SPOKE_ANY_REAL(T)                                                                              \
  SPOKE_EACH(SPOKE_OF_ONE, T, acos, acosh, acospi, asin, asinh, asinpi, atan, atanh, atanpi)     \
  SPOKE_EACH(SPOKE_OF_ONE, T, cos, cosh, cospi, sin, sinh, sinpi, tan, tanh, tanpi)              \
  SPOKE_EACH(SPOKE_OF_ONE, T, exp, exp2, exp10, expm1, log, log2, log10, log1p, logb)            \
  SPOKE_EACH(SPOKE_OF_ONE, T, cbrt, sqrt, rsqrt, erf, erfc, lgamma, tgamma)                      \
  SPOKE_EACH(SPOKE_OF_ONE, T, ceil, floor, rint, round, trunc, fabs, degrees, radians, sign)     \
  SPOKE_EACH(SPOKE_OF_TWO, T, atan2, atan2pi, copysign, fdim, fmod, hypot, pow, powr, remainder) \
  SPOKE_EACH(SPOKE_OF_TWO, T, fmax, fmin, max, min, maxmag, minmag, step)                        \
  SPOKE_EACH(SPOKE_OF_THREE, T, clamp, mad, mix, smoothstep)                                     \
  SPOKE_EACH(SPOKE_WITH_INT, T, ldexp, pown, rootn)                                              \
  SPOKE_TO_INT(ilogb, T)                                                                         \
  SPOKE_EACH(SPOKE_OF_POINT, T, length, normalize)                                               \
  SPOKE_OF_POINTS(distance, T)                                                                   \
  SPOKE_OF_POINTS_IN_SPACE(cross, T)

SPOKE_ANY_REAL(f16)
SPOKE_REAL(f32)
SPOKE_REAL(f64)
SPOKE_EACH(SPOKE_FAST_OF_ONE, f32, cos, sin, tan, exp, exp2, exp10, log, log2, log10)
SPOKE_EACH(SPOKE_FAST_OF_ONE, f32, recip, rsqrt, sqrt)
SPOKE_EACH(SPOKE_FAST_OF_TWO, f32, divide, powr)
SPOKE_EACH(SPOKE_OF_POINT, f32, fast_length, fast_normalize)
SPOKE_OF_POINTS(fast_distance, f32)

// These go straight to the scalar forms, which saves most of the time to compile this file.
#define SPOKE_INTEGER_1(name, T) SPOKE_AS_1(name, sycl::detail::integer::name, T)
#define SPOKE_INTEGER_2(name, T) SPOKE_AS_2(name, sycl::detail::integer::name, T, T)
#define SPOKE_INTEGER_3(name, T) SPOKE_AS_3(name, sycl::detail::integer::name, T, T)
#define SPOKE_INTEGER(T)                                                                         \
  SPOKE_EACH(SPOKE_INTEGER_1, T, clz, ctz, popcount)                                             \
  SPOKE_EACH(SPOKE_INTEGER_2, T, abs_diff, add_sat, sub_sat, hadd, rhadd, mul24, mul_hi, rotate) \
  SPOKE_EACH(SPOKE_INTEGER_3, T, mad24, mad_hi, mad_sat)                                         \
  SPOKE_AS_1(abs, sycl::detail::derived::abs, T)                                                 \
  SPOKE_AS_2(max, sycl::detail::larger, T, T)                                                    \
  SPOKE_AS_2(min, sycl::detail::smaller, T, T)                                                   \
  SPOKE_AS_3(clamp, sycl::detail::derived::clamp, T, T)
SPOKE_INTEGER(i8)
SPOKE_INTEGER(u8)
SPOKE_INTEGER(i16)
SPOKE_INTEGER(u16)
SPOKE_INTEGER(i32)
SPOKE_INTEGER(u32)
SPOKE_INTEGER(i64)
SPOKE_INTEGER(u64)

#define SPOKE_ROUND(mode, From, To)                                                            \
  SPOKE_DEFINE(mode##_##From##_to, To, To,                                                     \
               (sycl::detail::convert_rounding<in_sycl<To>, sycl::rounding_mode::mode, From>), \
               (From x), x)
#define SPOKE_DIRECTED(From, To) \
  SPOKE_ROUND(rtz, From, To) SPOKE_ROUND(rtp, From, To) SPOKE_ROUND(rtn, From, To)
SPOKE_EACH(SPOKE_DIRECTED, f16, i32, u32, i64, u64, f32, f64)
SPOKE_EACH(SPOKE_DIRECTED, f32, i32, u32, i64, u64, f64)
SPOKE_EACH(SPOKE_DIRECTED, f64, i64, u64)
SPOKE_ROUND(rte, f64, f16)

// For halves in memory. A target may replace the first two, as it may all math built-ins.
extern "C" {
inline f32 __spoke_math_from_half(u16 bits) { return __builtin_bit_cast(f16, bits); }
inline u16 __spoke_math_to_half(f32 x) { return __builtin_bit_cast(u16, static_cast<f16>(x)); }

f32 __spoke_opencl_load_half(u16 bits) { return __spoke_math_from_half(bits); }
u16 __spoke_opencl_store_half_rte(f32 x) { return __spoke_math_to_half(x); }

// A step of the bits is a step away from zero.
u16 __spoke_opencl_store_half_rtp(f32 x) {
  const u16 nearest = __spoke_math_to_half(x);
  return nearest + (__spoke_math_from_half(nearest) < x ? (x < 0 ? -1 : 1) : 0);
}
u16 __spoke_opencl_store_half_rtn(f32 x) { return __spoke_opencl_store_half_rtp(-x) ^ 0x8000U; }
u16 __spoke_opencl_store_half_rtz(f32 x) {
  return x < 0 ? __spoke_opencl_store_half_rtp(x) : __spoke_opencl_store_half_rtn(x);
}
}
