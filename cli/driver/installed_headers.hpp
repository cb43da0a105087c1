// The precompiled headers that come with Spoke, for the commonest options. They are made as it is
// built, and serve wherever the installation is moved, until an input's contents change.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/header_recipe.hpp"

namespace spoke::driver {

// Nothing if none suits `options`, or if it is stale.
std::optional<stored_header> find_installed(const toolchain& tools,
                                            const std::vector<std::string>& options);

// What clang needs beside -include-pch to read one.
std::vector<std::string> options_for_installed(const toolchain& tools);

// For the prefix ./spoke-prefix. Nothing if clang fails.
std::optional<stored_header> make_installed(const std::vector<std::string>& options);

}  // namespace spoke::driver
