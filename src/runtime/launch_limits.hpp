// Refuses the launches that a device cannot run.
#pragma once

#include <cstdint>

#include <sycl/abi/launch.hpp>

#include "backend/device.hpp"
#include "support/compile_request.hpp"

namespace spoke::runtime {

inline bool is_empty(const abi::launch& launch) {
  return launch.global_size[0] == 0 || launch.global_size[1] == 0 || launch.global_size[2] == 0;
}

// `missing` has a bit for each aspect that the kernel needs and the device lacks.
[[noreturn]] void refuse_aspects(const abi::kernel& kernel, std::uint64_t missing,
                                 const backend::device_info& device);
inline void check_aspects(const abi::kernel& kernel, std::uint64_t missing,
                          const backend::device_info& device) {
  if (missing != 0) refuse_aspects(kernel, missing, device);
}

// Whether the device offers the sub-groups and work-groups that the kernel's attributes ask for.
bool has_required_sizes(const abi::kernel& kernel, const backend::device_info& device);

// `launch` is not empty.
void check_launch(const abi::kernel& kernel, const abi::launch& launch,
                  const backend::device_info& device);

// `reserved` is what the compiled kernel itself uses.
void check_local_memory(const abi::kernel& kernel, const abi::launch& launch,
                        const backend::device_info& device, std::uint64_t reserved);

// `limit` is the largest group that the driver runs the compiled kernel in.
void check_driver_limit(const abi::kernel& kernel, const abi::launch& launch,
                        const backend::device_info& device, std::uint64_t limit);

void check_private_memory(const abi::kernel& kernel, const abi::launch& launch,
                          const backend::device_info& device, const kernel_properties& compiled);

}  // namespace spoke::runtime
