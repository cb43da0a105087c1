// Tells the builds of a program or a library apart.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace spoke::runtime {

// Bytes that differ between any two builds, found without loading the file. Nothing if it cannot be
// read.
std::optional<std::string> build_identity(const std::filesystem::path& file);

}  // namespace spoke::runtime
