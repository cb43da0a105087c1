// The folder of precompiled headers. Any number of compilers may use it at once.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace spoke::driver {

struct stored_header {
  std::filesystem::path file;
  std::vector<std::filesystem::path> inputs;  // every file that it was made from
};

struct header_recipe {
  std::vector<std::string> command;             // names neither the header nor an output
  std::filesystem::path header;                 // what to precompile
  std::vector<std::filesystem::path> programs;  // a change to one of these makes it stale
  std::string circumstances;                    // whatever else the result depends on
};

// Nothing if the header is missing or stale.
std::optional<stored_header> find_stored(const std::filesystem::path& folder,
                                         const header_recipe& recipe);

// Does nothing, and never waits, if another compiler is making a header, or if the folder is full
// of headers in use.
void make_stored(const std::filesystem::path& folder, const header_recipe& recipe);

}  // namespace spoke::driver
