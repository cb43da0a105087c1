// Where Spoke keeps what it can make again.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <optional>
#include <string_view>

namespace spoke {

// SPOKE_CACHE_DIR, else spoke under XDG_CACHE_HOME, else ~/.cache/spoke. It may not exist yet.
std::optional<std::filesystem::path> cache_root();

// True if nobody but this user and root can change the file.
bool is_trustworthy(const struct stat& status);

// This user's folder for `purpose` under `root`, made if need be, with links resolved. Nothing if
// it cannot be made. Throws if another user could put files in it, or swap it for another.
std::optional<std::filesystem::path> private_directory(const std::filesystem::path& root,
                                                       std::string_view purpose);

}  // namespace spoke
