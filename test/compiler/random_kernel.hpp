// Seeded random kernels, free of races and undefined behaviour, whose results are exact.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "support/compile_request.hpp"
#include "support/settings.hpp"

namespace test {

inline constexpr unsigned random_input_words = 1 << 14;  // at least 8 for each work-item
inline constexpr unsigned random_output_words_per_item = 16;
inline constexpr unsigned random_counters = 8;

struct random_closure {
  const std::uint32_t* input;
  const std::uint32_t* same_for_all;  // one value in every word: uniform, but not provably
  std::uint32_t* output;
  std::uint32_t* counters;
  std::uint32_t parameters[4];
};

// Defines @kernel. An nd_range kernel needs 4 bytes of local memory for each item, and 4 more.
std::string random_bitcode(unsigned seed, spoke::launch_kind kind, bool uses_sub_groups);

// The first seed and the number of seeds, which SPOKE_TEST_SEEDS=first:count may choose.
inline std::pair<unsigned, unsigned> random_seeds(unsigned usual_count) {
  const auto setting = spoke::text_setting("SPOKE_TEST_SEEDS");
  if (!setting) return {0, usual_count};
  return {std::stoul(*setting), std::stoul(setting->substr(setting->find(':') + 1))};
}

}  // namespace test
