// The machine's processor, as a device and as a target for the compiler.
#pragma once

#include "backend/device.hpp"
#include "support/compile_request.hpp"

namespace spoke::cpu {

struct processor {
  backend::device_info info;
  compile_target target;
};

// Takes in the SPOKE_CPU_* settings, and throws if one is wrong.
processor describe_processor();

}  // namespace spoke::cpu
