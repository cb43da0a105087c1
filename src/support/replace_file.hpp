// Writes a file so that no reader sees a part of it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>

namespace spoke {

// Writes beside `file` and renames; a failure leaves `file` as it was. Nothing is synchronised, so
// the contents need a checksum. Without a `mode`, only its owner can use the file.
std::error_code replace_file(const std::filesystem::path& file, std::string_view contents,
                             std::optional<mode_t> mode = std::nullopt);

}  // namespace spoke
