// The user's folder of precompiled headers. Any number of compilers may use it at once.
#pragma once

#include <filesystem>
#include <optional>

#include "driver/header_recipe.hpp"

namespace spoke::driver {

// Nothing if the header is missing or stale.
std::optional<stored_header> find_stored(const std::filesystem::path& folder,
                                         const header_recipe& recipe);

// Does nothing, and never waits, if another compiler is making a header, or if the folder is full
// of headers in use.
void make_stored(const std::filesystem::path& folder, const header_recipe& recipe);

}  // namespace spoke::driver
