// Has the driver build code for one device.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "backends/opencl/native_context.hpp"

namespace spoke::opencl {

enum class program_source : std::uint8_t { compiler, driver_binary };

std::string build_log(const device& owner, cl_program program);

// Throws with the driver's log if it refuses the code.
owned<cl_program> build_program(native_context& context, const device& owner, program_source source,
                                const std::string& code, std::string_view kernel_name);

// What the driver made for `owner`; empty if it does not say.
std::string binary_of(const device& owner, cl_program program);

}  // namespace spoke::opencl
