// How a backend calls the SPIR-V that the compiler made for it.
//
// Axes 0, 1 and 2 are the driver's dimensions 0, 1 and 2, and the global offset is zero.
//
// - A single task is one work-item.
// - A range runs in groups of any shape, or of the driver's choice. Its size may be rounded up on
//   any axis, by less than 2^16: work-items past `spirv_frame::global_size` return at once.
// - An nd_range runs as it is given, unless `kernel_properties::flat_groups` is set. Then a group
//   of x * y * z items runs as (x * y * z, 1, 1), and the number of groups on each axis stays.
//
// A `compile_request::sub_group_size` of 1 asks nothing of the driver. Offer any other only where
// the driver has cl_intel_subgroups and cl_intel_required_subgroup_size, and its sub-groups may
// diverge from each other and be partial. PoCL's may not: they meet at work-group barriers.
// Any other size also tells the compiler that the driver, like Intel's, has work-group collectives
// and SPV_KHR_expect_assume, and can take barriers in branches.
#pragma once

#include <algorithm>
#include <cstdint>

#include "support/compile_request.hpp"
#include "support/ptx_entry.hpp"

namespace spoke {

// Pointers travel inside the frame and the closure, so the backend must allow indirect access.
inline constexpr unsigned spirv_frame_parameter = 0;    // a `spirv_frame`, by value
inline constexpr unsigned spirv_closure_parameter = 1;  // by value, padded to `spirv_closure_bytes`
inline constexpr unsigned spirv_local_parameter = 2;    // nd_range only: local memory, not empty

constexpr std::uint32_t spirv_closure_bytes(std::uint32_t closure_size) {
  return std::max((closure_size + 7) / 8 * 8, 8U);
}

struct spirv_frame {
  extent global_size;
  extent local_size;  // nd_range only; as the user gave it
  std::uint64_t local_bytes;
  void* scratch;

  // Set only if `kernel_properties::may_fail`; they work as in `ptx_frame`. The device uses the low
  // 32 bits of `*last_failure` and `launch_number`, and no atomics on the log.
  ptx_failure_log* failures;
  std::uint64_t* last_failure;
  std::uint64_t launch_number;
};

// The most local memory that code takes for itself. The device does not offer it as local memory.
constexpr std::uint64_t spirv_reserved_local_bytes(std::uint32_t max_group_size,
                                                   std::uint32_t smallest_sub_group_size) {
  return (std::uint64_t{max_group_size} / smallest_sub_group_size + 2) * 8;
}

}  // namespace spoke
