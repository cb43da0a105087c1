// What Spoke offers of a device that takes SPIR-V, given what its driver reports.
#pragma once

#include <cstdint>
#include <vector>

#include "backend/device.hpp"

namespace spoke::spirv {

struct driver_limits {
  std::uint64_t max_group_size = 1;
  extent max_local_size{1, 1, 1};
  std::vector<std::size_t> sub_group_sizes;  // see spirv_entry.hpp for which drivers' will do
  std::uint64_t parameter_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
};

// Needs the device's type, name and vector width, and the features in `target`.
void describe(const driver_limits& reported, backend::device_info& info, compile_target& target);

}  // namespace spoke::spirv
