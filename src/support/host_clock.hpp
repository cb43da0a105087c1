// The clock of profiling times and traces.
#pragma once

#include <chrono>
#include <cstdint>

namespace spoke {

// On the steady clock, which all processes share.
inline std::int64_t host_nanoseconds() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace spoke
