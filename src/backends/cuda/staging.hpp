// Large copies between a GPU and ordinary host memory. The driver passes those through pinned
// memory on one thread, at a fraction of the bus's speed. This does the same on several.
#pragma once

#include <array>
#include <cstddef>
#include <mutex>
#include <vector>

#include "backends/cuda/driver.hpp"

namespace spoke::cuda {

// For one device. Thread-safe.
class stager {
 public:
  static constexpr std::size_t min_bytes = std::size_t{8} << 20U;

  // False if the copy is left to the driver. If not, it has finished. The context is current.
  bool copy(stream_handle stream, void* to, const void* from, std::size_t bytes);

 private:
  struct tray {
    unique_host_memory memory;
    unique_event moved;
  };
  using tray_pair = std::array<tray, 2>;  // a thread fills one while the GPU empties the other

  struct transfer;

  bool provide_trays(context_handle owner);

  std::mutex mutex_;
  std::vector<tray_pair> trays_;
};

}  // namespace spoke::cuda
