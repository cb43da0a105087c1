// Puts a device's timestamps on the host's clock.
#pragma once

#include <cstdint>
#include <memory>

#include "backend/stream.hpp"
#include "backends/level_zero/device.hpp"
#include "backends/level_zero/event_pool.hpp"

namespace spoke::level_zero {

// For one stream.
class stream_clock {
 public:
  struct reading {
    std::uint64_t host_nanoseconds = 0;
    std::uint64_t ticks = 0;
  };

  explicit stream_clock(const device& owner) : device_(owner) {}

  // Call it before the command that writes the time is appended. The clocks drift, so they are
  // compared again if it has been a while and the stream is idle. The stamps around a command thus
  // share one comparison.
  std::unique_ptr<backend::timestamp> stamp(pooled_event written, bool is_idle);

 private:
  const device& device_;
  reading anchor_;
};

}  // namespace spoke::level_zero
