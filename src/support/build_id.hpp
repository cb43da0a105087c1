#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace spoke {

// The bytes with which a linker has marked a program or a library. Stripping it leaves them.
std::optional<std::string> read_build_id(const std::filesystem::path& file);

}  // namespace spoke
