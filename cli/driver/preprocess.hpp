// -E, for a file that is parsed twice. Compiler caches take a file's preprocessed text for all that
// its object depends on, and that text lacks the branches that only kernels get.
#pragma once

#include <string>
#include <vector>

#include "driver/command_line.hpp"
#include "driver/toolchain.hpp"

namespace spoke::driver {

// True for -E with line markers.
bool writes_preprocessed_source(const command_line& line);

// Runs `command`. If the source tests __SYCL_DEVICE_ONLY__, the output then gets line markers for
// the headers that only the second parse reads, and a comment with a digest of that parse's text.
int preprocess(const std::vector<std::string>& command, const command_line& line,
               const toolchain& tools);

}  // namespace spoke::driver
