// What a command line and its source files ask of a precompiled <sycl/sycl.hpp>.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driver/command_line.hpp"
#include "driver/source_prologue.hpp"

namespace spoke::driver {

struct header_demands {
  std::vector<argument> options;  // those that could shape it, with every -D and -U
  std::set<std::string> macros;   // of those
  std::vector<std::filesystem::path> search_paths;
  prologue ahead;  // of all the sources together

  // Of the macros, only those in `kept`.
  std::vector<std::string> options_with(const std::set<std::string>& kept) const;
};

// Nothing if no precompiled header is sure to leave the program's meaning alone.
std::optional<header_demands> demands_of(const command_line& line);

}  // namespace spoke::driver
