// -E and -M, for a file that is parsed twice. Build tools take their output for all that an object
// depends on, and clang's lacks the branches that only kernels get.
#pragma once

#include <string>
#include <vector>

#include "driver/command_line.hpp"
#include "driver/toolchain.hpp"

namespace spoke::driver {

// True for -M, -MM, and -E with line markers.
bool only_preprocesses(const command_line& line);

// Runs `command`. If the source tests __SYCL_DEVICE_ONLY__, the output then gets line markers for
// the headers that only the second parse reads, and a comment with a digest of that parse's text.
// A rule for make is followed by that of the second parse, if it differs.
int preprocess(const std::vector<std::string>& command, const command_line& line,
               const toolchain& tools);

}  // namespace spoke::driver
