// Puts a GPU's timestamps on the host's clock.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "backend/stream.hpp"
#include "backends/cuda/driver.hpp"

namespace spoke::cuda {

// A finished event, and the host's time when it finished.
struct clock_anchor {
  unique_event event;
  std::uint64_t nanoseconds = 0;
};

// The driver gives the time between two events as a float, so a stamp is only as precise as its
// anchor is recent. For one device. Thread-safe.
class device_clock {
 public:
  // Makes a new anchor in `stream` if there is none, or if the last is old and `stream` is idle.
  std::shared_ptr<const clock_anchor> anchor(context_handle context, stream_handle stream,
                                             bool is_idle);

 private:
  std::mutex mutex_;
  std::shared_ptr<const clock_anchor> latest_;
};

std::unique_ptr<backend::timestamp> enqueue_stamp(context_handle context, stream_handle stream,
                                                  std::shared_ptr<const clock_anchor> anchor);

}  // namespace spoke::cuda
