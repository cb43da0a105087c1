// What an NVIDIA GPU is to Spoke, through either of its drivers.
#pragma once

#include <cstdint>
#include <string>

#include "backend/device.hpp"
#include "backends/nvidia/math_library.hpp"

namespace spoke::nvidia {

// As the driver reports it: 12080 is CUDA 12.8.
struct driver_version {
  int number;

  std::string text() const;
  std::uint32_t newest_ptx() const;
};

inline constexpr driver_version oldest_driver{11040};

// Volta brought the memory model and the independent threads that SYCL's atomics need.
inline constexpr std::uint32_t oldest_major_capability = 7;

inline constexpr std::uint32_t pci_vendor_id = 0x10de;

// What a kernel's parameters need beside the closure.
inline constexpr std::uint64_t reserved_parameter_bytes = 128;

compile_target target_of(code_format format, std::uint32_t major, std::uint32_t minor,
                         driver_version version, const math_library& math);

// Sets the sizes of groups and sub-groups, which all these GPUs share.
void describe_groups(backend::device_info& info);

}  // namespace spoke::nvidia
