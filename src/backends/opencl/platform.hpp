#pragma once

#include "backends/opencl/icd/platform.hpp"

namespace spoke::opencl {

icd::platform_maker make_platform;

}  // namespace spoke::opencl
