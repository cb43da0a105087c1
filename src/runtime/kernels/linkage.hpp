// A kernel whose image is not all that its code depends on.
#pragma once

#include <memory>

#include "runtime/kernels/constant_values.hpp"
#include "runtime/kernels/image_registry.hpp"
#include "support/link_request.hpp"

namespace spoke::runtime {

inline bool is_self_contained(const abi::kernel& kernel) {
  const abi::kernel_details* details = details_of(kernel);
  return details == nullptr ||
         (details->needs.import_count == 0 && details->needs.constant_count == 0);
}

// Whether a closure, with the addresses of the kernel's device variables, must go by address.
inline bool is_too_large(const abi::kernel& kernel, std::size_t variables, std::uint64_t limit) {
  return kernel.closure_size + (variables == 0 ? 0 : variables * sizeof(void*) + 7) > limit;
}

class linkage {
 public:
  // Throws if the kernel cannot be linked. `values` may be null, and outlives this object.
  linkage(const abi::kernel& kernel, const constant_values* values, bool closure_by_address);

  std::uint64_t aspects() const { return program_->aspects; }
  bool closure_by_address() const { return closure_by_address_; }

  // Of what the code is given: the closure or its address, then the addresses of device variables.
  std::uint32_t closure_size() const;
  std::uint32_t closure_alignment() const;

  // Covers all that `request` gives.
  digest hash() const;
  link_request request() const;

 private:
  std::uint32_t offset_of_variable(std::size_t index) const;
  std::string_view value_of(const program::part& part, std::uint32_t position) const;

  const abi::kernel& kernel_;
  std::shared_ptr<const program> program_;
  const constant_values* values_;
  bool closure_by_address_;
};

// Throws errc::build if `linked`, the kernel's program, has a problem.
void require_linked(const abi::kernel& kernel, const program& linked);

}  // namespace spoke::runtime
