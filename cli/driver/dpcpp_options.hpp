// What the options of DPC++ (Intel's icpx and the open-source clang++) mean to Spoke.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/command_line.hpp"

namespace spoke::driver {

struct translation {
  std::vector<std::string> options;  // for clang, in the option's place
  std::string warning;               // why its meaning is lost; empty if it is not
};

// Nothing for an option that goes to clang as it is. Throws for one that asks for an output that
// Spoke cannot make. `typed` is the whole command line.
std::optional<translation> translate_dpcpp_option(const argument& option,
                                                  const command_line& typed);

}  // namespace spoke::driver
