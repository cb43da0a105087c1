// The way of SYCL source: spoke++ makes a library of it, whose kernels are like any library's.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "runtime/sources/build_options.hpp"
#include "runtime/sources/linked_code.hpp"
#include "runtime/sources/source_cache.hpp"
#include "runtime/sources/source_text.hpp"

namespace spoke::runtime {

// To an object file.
build_product compile_sycl(const source_text& source, const build_options& options,
                           abi::list<abi::text> registered_names);

std::unique_ptr<linked_code> link_sycl(std::span<const std::string_view> objects);

}  // namespace spoke::runtime
