// Device memory that the program has freed, kept for its next request of the same size: the driver
// is slow to map and unmap memory. Thread-safe.
#pragma once

#include <cstddef>
#include <deque>
#include <mutex>

#include "backends/cuda/driver.hpp"

namespace spoke::cuda {

class block_pool {
 public:
  static constexpr std::size_t max_block_bytes = std::size_t{64} << 20U;
  static constexpr std::size_t max_bytes = std::size_t{256} << 20U;
  static constexpr std::size_t max_blocks = 256;

  block_pool() = default;
  block_pool(const block_pool&) = delete;
  ~block_pool() { drain(); }

  // Null if there is none.
  void* take(context_handle owner, std::size_t bytes);

  // For a block that nothing uses. Frees the oldest to stay within the limits.
  void keep(context_handle owner, void* memory, std::size_t bytes);

  // Whether there was anything to free.
  bool drain();

 private:
  struct block {
    context_handle owner;
    void* memory;
    std::size_t bytes;
  };

  void free_oldest();

  std::mutex mutex_;
  std::deque<block> blocks_;  // oldest first
  std::size_t bytes_ = 0;
};

}  // namespace spoke::cuda
