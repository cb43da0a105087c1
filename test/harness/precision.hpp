// Judges a floating-point result in units in the last place.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace test {

using exact = long double;

template <typename T>
bool is_within(exact bound, exact got, exact expected) {
  using limits = std::numeric_limits<T>;
  if (std::isnan(expected) || std::isnan(got)) return std::isnan(expected) && std::isnan(got);
  if (expected == 0) return got == 0 && std::signbit(got) == std::signbit(expected);
  // Infinity counts as the value after the largest.
  const exact beyond = std::ldexp(1.0L, limits::max_exponent);
  got = std::clamp(got, -beyond, beyond);
  expected = std::clamp(expected, -beyond, beyond);
  const int exponent = std::max(std::ilogb(expected), limits::min_exponent - 1);
  return std::abs(got - expected) <= std::ldexp(bound, exponent + 1 - limits::digits);
}

}  // namespace test
