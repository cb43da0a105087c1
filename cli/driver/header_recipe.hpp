// How <sycl/sycl.hpp> is precompiled, wherever the result is kept.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "driver/toolchain.hpp"

namespace spoke::driver {

struct header_recipe {
  std::vector<std::string> command;             // names neither the header nor an output
  std::filesystem::path header;                 // what to precompile
  std::vector<std::filesystem::path> programs;  // a change to one of these makes it stale
  std::string circumstances;                    // whatever else the result depends on

  // Differs between any two recipes.
  std::string text() const;
};

header_recipe recipe_for(const toolchain& tools, const std::vector<std::string>& options);

// Clang searches the folders in these variables by itself.
inline constexpr const char* search_path_variables[] = {"CPATH", "CPLUS_INCLUDE_PATH"};

// A precompiled header is three files of one stem.
struct stored_header {
  std::filesystem::path file;
  std::vector<std::filesystem::path> inputs{};  // every file that it was made from

  // Each name that was met in making it, between two line ends.
  std::filesystem::path names() const { return with_extension(".names"); }

  // The recipe's text, then a stamp and a path for each input, for `names` and last for `file`.
  std::filesystem::path stamps() const { return with_extension(".stamps"); }

  std::filesystem::path with_extension(const char* extension) const {
    return std::filesystem::path(file).replace_extension(extension);
  }
};

// Makes `file` and its names, but no stamps. Nothing if clang fails.
std::optional<stored_header> precompile(const header_recipe& recipe,
                                        const std::filesystem::path& file);

// What a header's stamps say, and how its files are told to be unchanged.
struct stamping {
  std::string recipe_text;
  std::string (*stamp_of)(const std::filesystem::path&);  // without a space or a line end
  std::filesystem::path base{};                           // paths under it are kept relative

  std::string text_for(const stored_header& header) const;

  // Nothing if the header is missing or stale.
  std::optional<stored_header> find_fresh(const std::filesystem::path& file) const;
};

}  // namespace spoke::driver
