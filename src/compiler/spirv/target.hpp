#pragma once

#include "compiler/jit/target.hpp"

namespace spoke {

// SPIR-V for OpenCL and Level Zero, called as support/spirv_entry.hpp describes.
const target& spirv_target();

}  // namespace spoke
