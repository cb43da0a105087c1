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
template <typename Real, typename From>
int rounding_direction(Real rounded, From exact) {
  if constexpr (std::is_integral_v<From>) {
    using limits = std::numeric_limits<From>;
    if (rounded >= static_cast<computed_as<Real>>(limits::max()) + 1) return 1;
    if (rounded < static_cast<computed_as<Real>>(limits::lowest())) return -1;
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

// `automatic` rounds to the nearest even value, even from a real number to an integer.
template <typename To, rounding_mode Mode, typename From>
To convert_rounding(From value) {
  constexpr bool to_real = is_real<computed_as<To>>;
  constexpr rounding_mode as_a_cast = to_real ? rounding_mode::rte : rounding_mode::rtz;
  if constexpr (std::is_enum_v<From>) {
    return convert_rounding<To, Mode>(static_cast<std::underlying_type_t<From>>(value));
  } else if constexpr (std::is_enum_v<To>) {
    return static_cast<To>(convert_rounding<std::underlying_type_t<To>, Mode>(value));
  } else if constexpr (Mode == as_a_cast || (!to_real && !is_real<computed_as<From>>)) {
    return static_cast<To>(value);
  } else if constexpr (Mode == rounding_mode::automatic) {
    return convert_rounding<To, rounding_mode::rte>(value);
  } else if constexpr (to_real) {
    const auto nearest = static_cast<To>(value);
    const bool upwards = Mode == rounding_mode::rtp || (Mode == rounding_mode::rtz && value < 0);
    const bool went_wrong_way = rounding_direction(nearest, value) == (upwards ? -1 : 1);
    return went_wrong_way ? adjacent(nearest, upwards) : nearest;
  } else {
    return static_cast<To>(round_to_whole<Mode>(value));
  }
}

}  // namespace detail
}  // namespace sycl
