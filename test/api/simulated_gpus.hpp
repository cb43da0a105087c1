// Two GPUs with memory of their own, which take the place of the cuda backend. They copy and fill,
// but run no kernel. Their streams do nothing until they are waited for, so a missing dependency
// always shows.
#pragma once

#include <atomic>
#include <cstddef>

namespace test {

struct gpu_counters {
  std::atomic<std::size_t> bytes_copied{0};
  std::atomic<std::size_t> live_allocations{0};
};

inline gpu_counters simulated_gpus;
inline constexpr std::size_t simulated_gpu_bytes = 1 << 20;

}  // namespace test
