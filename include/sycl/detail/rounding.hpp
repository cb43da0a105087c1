// Converts one number to another type with a chosen rounding.
#pragma once

#include <limits>
#include <type_traits>

#include <sycl/bit_cast.hpp>
#include <sycl/half_type.hpp>

namespace sycl {

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace detail {

// The next value up or down from one that is not a NaN.
template <typename Real>
Real adjacent(Real value, bool upwards) {
  constexpr Real smallest = std::numeric_limits<Real>::denorm_min();
  if (value == 0) return upwards ? smallest : -smallest;
  const int step = (value > 0) == upwards ? 1 : -1;
  return sycl::bit_cast<Real>(
      static_cast<bits_of<Real>>(sycl::bit_cast<bits_of<Real>>(value) + step));
}

// The sign of `rounded - exact`, found without rounding again.
template <typename From>
int rounding_direction(double rounded, From exact) {
  if constexpr (std::is_integral_v<From>) {
    using limits = std::numeric_limits<From>;
    if (rounded >= static_cast<double>(limits::max()) + 1) return 1;
    if (rounded < static_cast<double>(limits::lowest())) return -1;
    const auto back = static_cast<From>(rounded);
    return (back > exact) - (back < exact);
  } else {
    return (rounded > exact) - (rounded < exact);
  }
}

template <rounding_mode Mode, typename Real>
auto round_to_whole(Real value) {
  if constexpr (std::is_same_v<Real, double>)
    return Mode == rounding_mode::rte   ? __builtin_rint(value)
           : Mode == rounding_mode::rtp ? __builtin_ceil(value)
                                        : __builtin_floor(value);
  else
    return Mode == rounding_mode::rte   ? __builtin_rintf(value)
           : Mode == rounding_mode::rtp ? __builtin_ceilf(value)
                                        : __builtin_floorf(value);
}

template <typename To, rounding_mode Mode, typename From>
To convert_rounding(From value) {
  constexpr rounding_mode usual = is_real<To> ? rounding_mode::rte : rounding_mode::rtz;
  if constexpr (Mode == rounding_mode::automatic || Mode == usual ||
                (!is_real<To> && !is_real<From>)) {
    return static_cast<To>(value);
  } else if constexpr (is_real<To>) {
    const auto nearest = static_cast<To>(value);
    const bool upwards = Mode == rounding_mode::rtp || (Mode == rounding_mode::rtz && nearest < 0);
    const bool went_wrong_way = rounding_direction(nearest, value) == (upwards ? -1 : 1);
    return went_wrong_way ? adjacent(nearest, upwards) : nearest;
  } else {
    return static_cast<To>(round_to_whole<Mode>(value));
  }
}

}  // namespace detail
}  // namespace sycl
