// The host's side of the log that kernels write their failures to.
#pragma once

#include <atomic>
#include <vector>

#include "support/error.hpp"
#include "support/ptx_entry.hpp"

namespace spoke {

// Appends what kernels have logged since the last call. One thread at a time.
inline void take_logged_failures(ptx_failure_log& log, std::vector<error>& errors) {
  const std::uint32_t written = std::atomic_ref(log.written).load(std::memory_order_acquire);
  for (std::uint32_t next = log.taken; next != written; ++next) {
    const ptx_failure_log::entry& entry = log.entries[next % ptx_failure_log::capacity];
    errors.emplace_back(error_kind::kernel,
                        fmt::format("kernel '{}' failed: {}", entry.kernel, entry.message));
  }
  std::atomic_ref(log.taken).store(written, std::memory_order_release);
}

}  // namespace spoke
