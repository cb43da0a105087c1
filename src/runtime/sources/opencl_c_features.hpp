// What OpenCL C offers on a device. Spoke compiles it itself, so the driver's own list is no guide.
#pragma once

#include <string_view>
#include <vector>

#include "backend/device.hpp"

namespace spoke::runtime {

// The macros of its extensions and optional features.
std::vector<std::string_view> opencl_c_features(const backend::device_info& device);

}  // namespace spoke::runtime
