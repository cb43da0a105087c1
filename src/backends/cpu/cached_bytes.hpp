// When a kernel's stores should pass the cache by.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "support/settings.hpp"

namespace spoke::cpu {

// For `cpu_frame::cached_bytes`. A Skylake server's core stores past the cache more slowly than
// through it, so there that pays only when enough cores run for the memory itself to be the limit.
inline std::uint64_t cached_bytes(std::uint32_t threads) {
  constexpr std::uint32_t threads_that_saturate = 8;
  static const std::optional<std::uint64_t> mebibytes =
      number_setting("SPOKE_CPU_CACHED_MB", 0, std::uint64_t{1} << 30);
  static const long last_level =
      std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE));
  if (mebibytes) return *mebibytes << 20;
  const bool is_skylake_server = __builtin_cpu_is("skylake-avx512") ||
                                 __builtin_cpu_is("cascadelake") || __builtin_cpu_is("cooperlake");
  const bool pays = last_level > 0 && (!is_skylake_server || threads >= threads_that_saturate);
  return pays ? static_cast<std::uint64_t>(last_level) : UINT64_MAX;
}

}  // namespace spoke::cpu
