// Opening a driver's library, and what goes wrong with it in practice.
#pragma once

#include "backends/opencl/icd/dispatch.hpp"
#include "backends/opencl/icd/registrations.hpp"

namespace spoke::opencl::icd {

using platform_lister = cl_int(cl_uint, cl_platform_id*, cl_uint*);

struct entry_points {
  function_finder* find;
  platform_lister* list;
};

// Load every driver before starting any, as the loaders do. PoCL makes its LLVM global when it
// starts, and the constructors of another LLVM that is loaded later would run on its variables.
void preload(const registration& entry);

// Throws backend::unavailable if the library cannot be loaded, is not a driver, or would corrupt
// the process if it started.
entry_points open_driver(const registration& entry);

// Of two files such as libpocl.so.2.10 and libpocl.so.2.15, perhaps only the first to start can
// run. This makes that the newer, and leaves the rest in order.
void put_newer_files_first(std::vector<registration>& entries);

}  // namespace spoke::opencl::icd
