// A sycl::exception has no room for a driver's code, but its message names it.
#include <sycl/abi/interop.hpp>

#include "backends/opencl/driver.hpp"

std::int32_t spoke::abi::opencl_error_in(const char* message) noexcept {
  return opencl::result_named_in(message);
}
