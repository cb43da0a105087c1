// How the CPU backend calls the code that the compiler made for it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/compile_request.hpp"

namespace spoke {

inline constexpr std::uint32_t cpu_max_group_size = 8192;
inline constexpr std::uint32_t cpu_default_sub_group_size = 16;
inline constexpr std::array<std::uint32_t, 5> cpu_sub_group_sizes = {4, 8, 16, 32, 64};

// No vector holds more work-items than this. Ranges split at its multiples run fastest.
inline constexpr std::uint64_t cpu_max_width = 64;

inline constexpr std::size_t cpu_memory_alignment = 128;

// One for each launch, shared by its threads.
struct cpu_frame {
  extent global_size;
  extent local_size;   // nd_range only
  extent group_count;  // nd_range only
  void* scratch;
  const char* failure;  // starts null; a work-item that fails stores its message here
  std::uint64_t local_bytes;

  // A launch that moves more than this may store past the cache. If it is less than the maximum,
  // the caller of the entry follows it with a store fence.
  std::uint64_t cached_bytes = UINT64_MAX;
};

// Runs the units [first, last), which is not empty: linear work-group ids of an nd_range, linear
// work-item ids of a range, or [0, 1) for a single task.
//
// `local_memory` and `workspace` belong to the calling thread, need no initial contents, and are
// aligned to `cpu_memory_alignment`.
using cpu_entry = void (*)(const void* closure, cpu_frame* frame, std::uint64_t first,
                           std::uint64_t last, void* local_memory, void* workspace);

constexpr std::uint64_t cpu_workspace_bytes(const kernel_properties& kernel,
                                            std::uint64_t items_per_group) {
  const std::uint64_t items = (items_per_group + cpu_max_width - 1) / cpu_max_width * cpu_max_width;
  return kernel.workspace_bytes + kernel.workspace_bytes_per_item * items;
}

}  // namespace spoke
