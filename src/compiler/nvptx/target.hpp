// PTX for NVIDIA GPUs, with the calling convention of support/ptx_entry.hpp.
#pragma once

#include "compiler/jit/target.hpp"

namespace spoke {

const target& nvptx_target();

}  // namespace spoke
