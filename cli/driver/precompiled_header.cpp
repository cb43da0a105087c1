#include "driver/precompiled_header.hpp"

#include <algorithm>
#include <set>

#include "driver/header_demands.hpp"
#include "driver/header_store.hpp"
#include "driver/installed_headers.hpp"
#include "support/cache_directory.hpp"
#include "support/files.hpp"
#include "support/settings.hpp"

namespace spoke::driver {
namespace {

namespace fs = std::filesystem;

// The header is made without the user's include paths, so that projects share it. It is no good
// if one of them holds a file that #include would have found in place of one of `headers`.
bool shadows(const fs::path& search_path, const std::vector<fs::path>& headers) {
  std::error_code ignored;
  std::set<fs::path> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(search_path, ignored))
    names.insert(entry.path().filename());
  for (const fs::path& header : headers)
    for (auto first = header.begin(); first != header.end(); ++first) {
      if (!names.contains(*first)) continue;
      fs::path rival = search_path;
      for (auto step = first; step != header.end(); ++step) rival /= *step;
      if (fs::is_regular_file(rival, ignored) && !fs::equivalent(rival, header, ignored))
        return true;
    }
  return false;
}

bool is_shadowed(const stored_header& header, const header_demands& asked, const toolchain& tools) {
  std::vector<fs::path> headers = header.inputs;
  headers.emplace_back("/usr/include/tbb/tbb.h");  // the C++ library asks whether there is one
  for (const std::string& name : asked.ahead.headers)
    headers.push_back(tools.prefix / "include" / name);
  return std::ranges::any_of(asked.search_paths,
                             [&](const fs::path& path) { return shadows(path, headers); });
}

std::set<std::string> macros_met_by(const stored_header& header, std::set<std::string> macros) {
  if (macros.empty()) return macros;
  if (const std::optional<std::string> names = read_file(header.names()))
    std::erase_if(macros, [&](const std::string& macro) {
      return names->find('\n' + macro + '\n') == std::string::npos;
    });
  return macros;
}

// Neither Spoke's headers nor the C++ library's assert, so NDEBUG only needs this one read again.
std::optional<fs::path> assert_header_of(const stored_header& header) {
  const auto found = std::ranges::find(header.inputs, "cassert", &fs::path::filename);
  return found != header.inputs.end() ? std::optional(*found) : std::nullopt;
}

std::optional<fs::path> user_folder() {
  const std::optional<fs::path> root = cache_root();
  return root ? private_directory(*root, "headers") : std::nullopt;
}

// Starts from a header without the command line's macros, and adds those that it turns out to meet.
header_choice find_header(const command_line& line, const toolchain& tools) {
  const std::optional<header_demands> asked = demands_of(line);
  if (!asked || text_setting("CCC_OVERRIDE_OPTIONS")) return {};
  for (std::set<std::string> kept;;) {
    const std::vector<std::string> options = asked->options_with(kept);
    header_choice choice;
    std::optional<stored_header> header = find_installed(tools, options);
    if (header) {
      choice.options = options_for_installed(tools);
    } else if (const std::optional<fs::path> folder = user_folder()) {
      const header_recipe recipe = recipe_for(tools, options);
      header = find_stored(*folder, recipe);
      if (!header) choice.making = std::async(std::launch::async, make_stored, *folder, recipe);
    }
    if (!header) return choice;
    if (!macros_met_by(*header, asked->ahead.macros).empty()) return {};

    choice.options.insert(choice.options.end(), {"-include-pch", header->file});
    std::set<std::string> met = macros_met_by(*header, asked->macros);
    if (const auto again = assert_header_of(*header); again && met.erase("NDEBUG") != 0)
      choice.options.insert(choice.options.end(), {"-include", *again});
    if (std::ranges::includes(kept, met))
      return is_shadowed(*header, *asked, tools) ? header_choice() : std::move(choice);
    kept.merge(met);
  }
}

}  // namespace

header_choice precompiled_header_for(const command_line& line, const toolchain& tools) {
  if (!flag_setting("SPOKE_PRECOMPILE", true) || !tools.clang.is_absolute()) return {};
  try {
    return find_header(line, tools);
  } catch (const std::runtime_error&) {
    return {};  // a cache that cannot be used costs only time
  }
}

}  // namespace spoke::driver
