// Kernels that are plain functions with a list of parameters.
#pragma once

#include <cstdint>

#include <sycl/abi/sources.hpp>

namespace spoke::abi {

// At `offset`, the closure holds a value's bytes, an `accessor_slot` for a pointer, or a uint64_t
// that says where its part of the local memory starts.
struct placed_parameter {
  parameter described;
  std::uint32_t offset;
  std::uint32_t local_alignment;
};

// If the name of an application's kernel starts with this, its tag is a list<placed_parameter>.
inline constexpr const char* free_function_prefix = "sycl::detail::free_function<";

// What a library that was built from source at run time offers: a kernel, or a name for one.
struct listed_function {
  const listed_function* next;
  void (*address)();
  const char* registered_name;  // null for a kernel
  const kernel* entry;
  list<placed_parameter> parameters;
};

}  // namespace spoke::abi
