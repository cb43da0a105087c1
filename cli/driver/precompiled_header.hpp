// Saves parsing <sycl/sycl.hpp> and the standard headers behind it, where that cannot change what
// a program means.
#pragma once

#include <future>
#include <string>
#include <vector>

#include "driver/command_line.hpp"
#include "driver/toolchain.hpp"

namespace spoke::driver {

struct header_choice {
  std::vector<std::string> options;  // for clang; none if the header is to be parsed
  std::future<void> making;  // valid while a missing one is made for later; its destructor waits
};

// A header that was read as `line` would have it read.
header_choice precompiled_header_for(const command_line& line, const toolchain& tools);

}  // namespace spoke::driver
