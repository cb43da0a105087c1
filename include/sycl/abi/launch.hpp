// One kernel launch, as the headers describe it to the runtime.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/abi/image.hpp>

namespace spoke::abi {

enum class launch_kind : std::uint8_t { single_task, range, nd_range, offset_nd_range };

constexpr bool has_groups(launch_kind kind) noexcept { return kind >= launch_kind::nd_range; }

struct launch {
  launch_kind kind = launch_kind::single_task;
  std::uint8_t dimensions = 1;
  std::size_t global_size[3] = {1, 1, 1};  // by axis: SYCL's last dimension comes first
  std::size_t local_size[3] = {1, 1, 1};   // nd_range only
  std::size_t local_memory_bytes = 0;
  std::size_t scratch_bytes = 0;
  const void* results[4] = {};  // a hint: the first reduction variables that are in USM, or null
};

// What the headers need to know of a device to lay out work for it, as reductions do.
struct device_geometry {
  bool runs_group_on_one_thread;  // a CPU: wants few, small groups over contiguous chunks
  std::uint32_t compute_units;
  std::uint32_t max_group_size;
  std::size_t local_memory_bytes;
};

}  // namespace spoke::abi
