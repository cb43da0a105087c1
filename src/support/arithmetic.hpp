// Arithmetic on sizes that does not wrap around.
#pragma once

#include <algorithm>
#include <cstdint>

namespace spoke {

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t by) {
  return value / by + (value % by != 0 ? 1 : 0);
}

constexpr std::uint64_t less_or_zero(std::uint64_t total, std::uint64_t taken) {
  return total - std::min(total, taken);
}

}  // namespace spoke
