// Reaching a driver's functions, by version 1 or 2 of the ICD protocol (cl_khr_icd).
#pragma once

#include <string>

#include <CL/cl_icd.h>

#include "support/text.hpp"

namespace spoke::opencl::icd {

// The driver's clGetExtensionFunctionAddress.
using function_finder = void*(const char* name);

// Call it before asking for the platform's devices. Throws backend::unavailable.
cl_icd_dispatch dispatch_table(cl_platform_id platform, function_finder* find);

// Calls clGetPlatformInfo or the like for a string. Empty if the driver refuses.
template <typename Query, typename Object>
std::string query_text(Query query, Object object, cl_uint property) {
  constexpr std::size_t max_bytes = std::size_t{1} << 20;
  std::size_t bytes = 0;
  if (query(object, property, 0, nullptr, &bytes) != CL_SUCCESS || bytes > max_bytes) return "";
  std::string text(bytes, '\0');
  if (query(object, property, bytes, text.data(), nullptr) != CL_SUCCESS) return "";
  return std::string(trim(std::string_view(text).substr(0, text.find('\0'))));
}

}  // namespace spoke::opencl::icd
