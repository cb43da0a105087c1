// Arguments of the form @file.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace spoke::driver {

// The words that `argument` stands for, with nested files expanded; nothing if it does not name a
// readable file, in which case clang takes it literally.
std::optional<std::vector<std::string>> expand_response_file(const std::string& argument);

}  // namespace spoke::driver
