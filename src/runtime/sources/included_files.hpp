// Finds the files on disk that a compilation depends on.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spoke::runtime {

// The prerequisites of the one rule that clang's -MMD writes.
std::vector<std::string> prerequisites_in(std::string_view rule);

// The names that the text asks about with __has_include.
std::vector<std::string> names_probed_in(std::string_view text);

// `read` were found on disk, and `probed` were only asked about. Gives `read`, and each place in
// `folders` or beside one of `read` where a new file would change what the compiler finds.
std::vector<std::string> places_to_watch(std::span<const std::string> read,
                                         std::vector<std::string> probed,
                                         std::span<const std::string> folders);

}  // namespace spoke::runtime
