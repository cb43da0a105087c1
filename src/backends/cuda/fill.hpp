// Fills memory with a pattern of any size.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>

#include "backends/cuda/kernel.hpp"

namespace spoke::cuda {

// For one device. Thread-safe.
class filler {
 public:
  explicit filler(device& owner) : device_(owner) {}

  // The device's context is current.
  void enqueue(stream_handle stream, std::byte* to, std::span<const std::byte> pattern,
               std::size_t count);

 private:
  void fill_words(stream_handle stream, std::byte* to, std::span<const std::byte> period,
                  std::size_t bytes);

  device& device_;
  std::mutex mutex_;
  std::unique_ptr<kernel> word_kernel_;
};

}  // namespace spoke::cuda
