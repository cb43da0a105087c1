// Puts a queue's timestamps on the host's clock.
#pragma once

#include <cstdint>
#include <memory>

#include "backend/stream.hpp"
#include "backends/opencl/driver.hpp"

namespace spoke::opencl {

// For one stream, whose queue has profiling enabled.
class queue_clock {
 public:
  // The clocks drift, so they are compared again if it has been a while and the queue is idle. The
  // stamps around a command thus share one comparison.
  std::unique_ptr<backend::timestamp> stamp(const cl_icd_dispatch& cl, cl_command_queue queue,
                                            bool is_idle);

 private:
  void compare_clocks(const cl_icd_dispatch& cl, cl_command_queue queue);

  std::int64_t host_lead_ = 0;  // the host's clock less the device's
  std::int64_t compared_at_ = 0;
};

}  // namespace spoke::opencl
