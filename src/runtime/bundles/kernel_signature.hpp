// A kernel of Spoke's own form that takes a list of parameters, and how they make its closure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <sycl/abi/free_functions.hpp>

#include "backend/device.hpp"

namespace spoke::runtime {

// Parameters are laid out as "support/import_request.hpp" says.
struct kernel_signature {
  struct place {
    std::uint32_t offset;           // in the closure
    std::uint32_t local_alignment;  // of the local memory that the parameter points to
  };

  const abi::kernel* entry = nullptr;
  std::vector<abi::parameter> parameters;
  std::vector<place> places;      // one for each parameter
  std::uint64_t local_bytes = 0;  // what its own variables take, at the start of the local memory
  bool needs_groups = true;
  bool has_header = false;    // its closure starts with an `imported_launch`
  void* variables = nullptr;  // for that header
};

kernel_signature signature_of_function(const abi::kernel& entry,
                                       abi::list<abi::placed_parameter> parameters);

// The bytes of a value outlive it.
struct indexed_argument {
  std::uint32_t index;
  abi::argument given;
};

// Checks the arguments, which are sorted by index, and fills the closure but for the addresses of
// accessors. Gives `shape` its local memory, and work-groups if the kernel needs them.
void bind_arguments(const kernel_signature& kernel, std::span<const indexed_argument> arguments,
                    const extent& offset, const backend::device_info& device, abi::launch& shape,
                    std::byte* closure);

}  // namespace spoke::runtime
