// How a backend calls the PTX that the compiler made for it.
//
// The entry takes two parameters by value: a `ptx_frame`, then the closure. Axes 0, 1 and 2 are
// CUDA's x, y and z. An nd_range's work-group is a block; a range runs in blocks of any shape up to
// `ptx_range_block_size` threads, which may overhang it.
//
// In `code_format::opencl_ptx`, an nd_range kernel takes its local memory as a third parameter, and
// the driver may itself run a grid in pieces.
#pragma once

#include <cstdint>

#include "support/compile_request.hpp"

namespace spoke {

inline constexpr std::uint32_t ptx_warp_size = 32;
inline constexpr std::uint32_t ptx_max_group_size = 1024;
inline constexpr std::uint32_t ptx_max_block_depth = 64;
inline constexpr std::uint32_t ptx_range_block_size = 256;

// Shared memory that work-group collectives use. The device does not offer it as local memory.
inline constexpr std::uint32_t ptx_collective_bytes = ptx_max_group_size / ptx_warp_size * 8;

// In host memory. The first work-item to fail in a launch appends an entry, if there is room.
struct ptx_failure_log {
  static constexpr std::uint32_t capacity = 32;
  static constexpr std::uint32_t text_bytes = 1024;  // with the terminating zero
  struct entry {
    char kernel[text_bytes];
    char message[text_bytes];
  };

  std::uint32_t written;  // by the device; entry n is at n % capacity
  std::uint32_t taken;    // by the host
  entry entries[capacity];
};

struct ptx_frame {
  extent global_size;
  extent group_count;  // of the whole launch
  extent first_group;  // a grid past CUDA's limits runs in pieces, each starting here
  std::uint64_t local_size_1;
  void* scratch;

  // Set only if the kernel may fail. `last_failure` is in device memory, and holds the
  // `launch_number` of the stream's latest launch that failed.
  ptx_failure_log* failures;
  std::uint64_t* last_failure;
  std::uint64_t launch_number;
};

// A block is at most 64 threads deep. A group that may be deeper has its axes 1 and 2 folded into
// the block's y, which keeps the order of its work-items.
constexpr bool ptx_folds_group(const kernel_variant& variant) {
  return variant.kind == launch_kind::nd_range && variant.dimensions == 3 &&
         (variant.local_size[2] == 0 || variant.local_size[2] > ptx_max_block_depth);
}

}  // namespace spoke
