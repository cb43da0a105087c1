// Saves parsing <sycl/sycl.hpp> and the standard headers behind it, where that cannot change what
// a program means.
#pragma once

#include <filesystem>
#include <future>
#include <optional>

#include "driver/command_line.hpp"
#include "driver/toolchain.hpp"

namespace spoke::driver {

struct header_choice {
  std::optional<std::filesystem::path> file;  // for clang's -include-pch
  std::future<void> making;  // valid while a missing one is made for later; its destructor waits
};

// A header made with the same options and macros as `line`.
header_choice precompiled_header_for(const command_line& line, const toolchain& tools);

}  // namespace spoke::driver
