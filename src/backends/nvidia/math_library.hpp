// Finds the bitcode that kernels take their math functions from.
#pragma once

#include <string>

namespace spoke::nvidia {

struct math_library {
  std::string path;
  std::string identity;  // changes when the file does
};

// SPOKE_CUDA_MATH_LIBRARY, else a CUDA toolkit's libdevice, else the libclc that Spoke carries.
// The file may be missing: only a kernel that needs it reports that.
math_library find_math_library();

}  // namespace spoke::nvidia
