// Conversions with a named rounding: rn to the nearest, rz towards zero, ru up and rd down.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <sycl/detail/rounding.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/math.hpp>

namespace sycl::detail {

// As in CUDA, what is out of an integer's range goes to its nearest end, and a NaN to 0.
template <typename To, rounding_mode Mode, typename From>
To convert_saturating(From value) {
  if constexpr (std::is_integral_v<To>) {
    using limits = std::numeric_limits<To>;
    const computed_as<From> wide = value;
    if (is_nan(wide)) return 0;
    if (wide <= static_cast<computed_as<From>>(limits::min())) return limits::min();
    if (wide >= static_cast<computed_as<From>>(limits::max())) return limits::max();
    return convert_rounding<To, Mode>(wide);
  } else if constexpr (is_short_float<To> && !std::is_same_v<From, float>) {
    // By way of a float that is rounded to odd, so that the second rounding goes the right way.
    const auto inner = convert_rounding<float, rounding_mode::rtz>(value);
    const bool is_exact = rounding_direction(inner, value) == 0;
    return convert_rounding<To, Mode>(
        sycl::bit_cast<float>(sycl::bit_cast<std::uint32_t>(inner) | (is_exact ? 0U : 1U)));
  } else {
    return convert_rounding<To, Mode>(value);
  }
}

}  // namespace sycl::detail

namespace sycl::ext::intel::math {

#define SPOKE_CONVERSION(name, From, To, mode)                           \
  template <typename = To, typename = From>                              \
  To name(From x) {                                                      \
    return sycl::detail::convert_saturating<To, rounding_mode::mode>(x); \
  }
#define SPOKE_CONVERSIONS(name, From, To)    \
  SPOKE_CONVERSION(name##_rn, From, To, rte) \
  SPOKE_CONVERSION(name##_rz, From, To, rtz) \
  SPOKE_CONVERSION(name##_ru, From, To, rtp) \
  SPOKE_CONVERSION(name##_rd, From, To, rtn)
#define SPOKE_BOTH_WAYS(real, Real, integer, Integer) \
  SPOKE_CONVERSIONS(real##2##integer, Real, Integer)  \
  SPOKE_CONVERSIONS(integer##2##real, Integer, Real)
#define SPOKE_WITH_INTEGERS(real, Real)       \
  SPOKE_BOTH_WAYS(real, Real, int, int)       \
  SPOKE_BOTH_WAYS(real, Real, uint, unsigned) \
  SPOKE_BOTH_WAYS(real, Real, ll, long long)  \
  SPOKE_BOTH_WAYS(real, Real, ull, unsigned long long)
#define SPOKE_SHORT_FLOAT(real, Real)                 \
  SPOKE_WITH_INTEGERS(real, Real)                     \
  SPOKE_BOTH_WAYS(real, Real, short, short)           \
  SPOKE_BOTH_WAYS(real, Real, ushort, unsigned short) \
  SPOKE_CONVERSIONS(float2##real, float, Real)        \
  SPOKE_CONVERSION(float2##real, float, Real, rte)    \
  SPOKE_CONVERSION(double2##real, double, Real, rte)  \
  SPOKE_CONVERSION(real##2float, Real, float, rte)
SPOKE_WITH_INTEGERS(float, float)
SPOKE_WITH_INTEGERS(double, double)
SPOKE_SHORT_FLOAT(half, half)
SPOKE_SHORT_FLOAT(bfloat16, oneapi::bfloat16)
SPOKE_CONVERSIONS(double2float, double, float)
#undef SPOKE_SHORT_FLOAT
#undef SPOKE_WITH_INTEGERS
#undef SPOKE_BOTH_WAYS
#undef SPOKE_CONVERSIONS
#undef SPOKE_CONVERSION

#define SPOKE_SAME_BITS(a, A, b, B)     \
  template <typename = B, typename = A> \
  B a##_as_##b(A x) {                   \
    return sycl::bit_cast<B>(x);        \
  }                                     \
  template <typename = A, typename = B> \
  A b##_as_##a(B x) {                   \
    return sycl::bit_cast<A>(x);        \
  }
SPOKE_SAME_BITS(float, float, int, int)
SPOKE_SAME_BITS(float, float, uint, unsigned)
SPOKE_SAME_BITS(double, double, longlong, long long)
SPOKE_SAME_BITS(half, half, short, short)
SPOKE_SAME_BITS(half, half, ushort, unsigned short)
SPOKE_SAME_BITS(bfloat16, oneapi::bfloat16, short, short)
SPOKE_SAME_BITS(bfloat16, oneapi::bfloat16, ushort, unsigned short)
#undef SPOKE_SAME_BITS

inline int double2hiint(double x) { return static_cast<int>(sycl::bit_cast<long long>(x) >> 32); }
inline int double2loint(double x) { return static_cast<int>(sycl::bit_cast<long long>(x)); }
inline double hiloint2double(int high, int low) {
  return sycl::bit_cast<double>(std::uint64_t{static_cast<unsigned>(high)} << 32U |
                                static_cast<unsigned>(low));
}

}  // namespace sycl::ext::intel::math
