// Which OpenCL drivers are installed, by the rules of both Khronos's loader and ocl-icd.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/driver.hpp"

namespace spoke::opencl::icd {

struct registration {
  std::string source;  // a file, a folder or the name of a setting
  std::string library;
  std::optional<backend::unavailable> problem;  // instead of a library
};

// Those of OCL_ICD_FILENAMES first, then a folder's by the names of its files. Never empty.
std::vector<registration> read_registrations();

}  // namespace spoke::opencl::icd
