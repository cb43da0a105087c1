// From a kernel's descriptor to what the compiler is asked for.
#pragma once

#include "runtime/kernels/kernel_index.hpp"
#include "runtime/kernels/linkage.hpp"

namespace spoke::runtime {

// Assumes nothing, and serves questions about a kernel.
inline constexpr kernel_variant general_variant{.kind = launch_kind::nd_range, .dimensions = 3};

[[noreturn]] void refuse_format(const abi::image& image);

inline kernel_identity identity_of(const abi::kernel& kernel) {
  if (!is_readable(*kernel.owner)) refuse_format(*kernel.owner);
  return kernel_identity(kernel);
}

kernel_identity identity_of(const abi::kernel& kernel, const linkage& linked);

inline std::uint32_t sub_group_size_of(const abi::kernel& kernel, std::uint32_t device_default) {
  return kernel.required_sub_group_size != 0 ? kernel.required_sub_group_size : device_default;
}

compile_request request_for(const abi::kernel& kernel, const kernel_identity& identity,
                            const kernel_variant& variant, const compile_target& target,
                            std::uint32_t default_sub_group_size);

}  // namespace spoke::runtime
