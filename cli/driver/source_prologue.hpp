// The first lines of a source file, up to <sycl/sycl.hpp>.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace spoke::driver {

struct source_file {
  std::filesystem::path path;
  std::string text;
};

// What comes ahead of <sycl/sycl.hpp>. If that header meets none of the macros, and none of the
// headers is replaced, including it first leaves the program's meaning alone.
struct prologue {
  std::vector<std::string> headers;  // standard ones
  std::set<std::string> macros;      // defined, or tested and taken to be undefined

  bool operator==(const prologue&) const = default;
};

// The program's own header that a directive in `includer` names, if it is certain which.
using header_reader = std::function<std::optional<source_file>(
    const std::filesystem::path& includer, const std::string& name, bool is_quoted)>;

// Nothing unless only comments, standard headers, macros, include guards, and headers of the same
// come ahead of it.
std::optional<prologue> read_prologue(const source_file& source, const header_reader& read);

}  // namespace spoke::driver
