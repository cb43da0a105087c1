// The way of OpenCL C, SPIR-V and LLVM IR: through the importer.
#pragma once

#include <memory>
#include <span>

#include "runtime/sources/build_options.hpp"
#include "runtime/sources/linked_code.hpp"
#include "runtime/sources/source_cache.hpp"
#include "runtime/sources/source_text.hpp"
#include "support/import_request.hpp"

namespace spoke::runtime {

// To LLVM IR for spir64, with these macros of extensions and features.
build_product compile_opencl_c(const source_text& source, const build_options& options,
                               std::span<const std::string_view> features);

std::unique_ptr<linked_code> import_code(const import_request& request);

}  // namespace spoke::runtime
