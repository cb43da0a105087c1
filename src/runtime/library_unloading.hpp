#pragma once

#include <sycl/abi/image.hpp>

namespace spoke::runtime {

// A queued kernel has its own copy of its code, but a host task's is in the library that submitted
// it. So a library with kernels waits here, as it is unloaded, until the runtime has no more of its
// functions to call.
void wait_for_functions_of_library(const abi::image& leaving);

}  // namespace spoke::runtime
