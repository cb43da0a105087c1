// Saves parsing <sycl/sycl.hpp> and the standard headers behind it, where that cannot change what
// a program means.
#pragma once

#include <filesystem>
#include <optional>

#include "driver/command_line.hpp"
#include "driver/toolchain.hpp"

namespace spoke::driver {

// A header made with the same options and macros as `line`, for clang's -include-pch.
std::optional<std::filesystem::path> precompiled_header_for(const command_line& line,
                                                            const toolchain& tools);

}  // namespace spoke::driver
