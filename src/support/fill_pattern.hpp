// Fills with patterns that a driver does not take as they are.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace spoke {

// A copy of this size costs about as much as a launch.
inline constexpr std::size_t fill_seed_bytes = std::size_t{32} * 1024;

// A double zero is one byte repeated, and a vector of equal floats is one float.
inline std::span<const std::byte> shortest_period(std::span<const std::byte> pattern) {
  for (std::size_t size = 1; size <= 16 && pattern.size() % size == 0; size *= 2)
    if (std::ranges::equal(pattern.subspan(size), pattern.first(pattern.size() - size)))
      return pattern.first(size);
  return pattern;
}

// Calls `copy(to, from, bytes, is_seed)` for copies that run in order. The first is from a seed in
// ordinary memory, which is gone once this returns.
template <typename Copy>
void fill_by_doubling(std::byte* to, std::span<const std::byte> period, std::size_t bytes,
                      Copy copy) {
  std::vector<std::byte> seed;
  while (seed.size() < std::min(bytes, fill_seed_bytes))
    seed.insert(seed.end(), period.begin(), period.end());
  copy(to, seed.data(), seed.size(), true);
  for (std::size_t done = seed.size(); done < bytes; done *= 2)
    copy(to + done, to, std::min(done, bytes - done), false);
}

}  // namespace spoke
