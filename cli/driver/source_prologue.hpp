// The first lines of a source file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spoke::driver {

// The standard headers that `source` includes before <sycl/sycl.hpp>, if there is nothing else
// ahead of it but comments. Only then does including it first leave the program's meaning alone.
std::optional<std::vector<std::string>> headers_before_sycl(std::string_view source);

}  // namespace spoke::driver
