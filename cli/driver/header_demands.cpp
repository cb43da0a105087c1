#include "driver/header_demands.hpp"

#include <algorithm>

#include "driver/header_recipe.hpp"
#include "support/files.hpp"
#include "support/settings.hpp"

namespace spoke::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_prologue_bytes = 64 << 10;

enum class role : std::uint8_t { irrelevant, shapes_header, search_path, rules_out };

// An option that is not known to be harmless rules the header out.
role role_of(const argument& option) {
  // clang-format off
  if (option.matches({"-Wp,*", "-I-", "-isystem-after", "-fmodule*", "-fcxx-modules", "-gmodules",
                      "-gen-*", "-fplugin*", "-fpch*", "-ftime-*", "-fsave-*", "-fproc-stat*",
                      "-fdriver-only", "-fprebuilt-*", "-module-*", "-fopenmp-targets*"}))
    return role::rules_out;
  // The first two decide a macro. Without the others, system headers get no warnings.
  if (option.matches({"-Wdeprecated", "-Wno-deprecated", "-Wsystem-headers*"}))
    return role::shapes_header;
  if (option.matches({"-o", "-c", "-S", "-fsyntax-only", "-MD", "-MMD", "-MP", "-MF*", "-MT*",
                      "-MQ*", "-l*", "-L*", "-Xlinker", "-shared", "-rdynamic", "-s",
                      "-pie", "-no-pie", "-pipe", "-fuse-ld=*", "-static-lib*", "-v",
                      "-emit-llvm", "--start-no-unused-arguments", "--end-no-unused-arguments",
                      "-W*", "-w", "-pedantic*", "-g", "-g0", "-g1", "-g2", "-g3", "-ggdb*",
                      "-gline-tables-only", "-fcolor-diagnostics", "-fdiagnostics-color*",
                      "-ferror-limit=*", "-funroll-loops", "-ftree-vectorize",
                      "-fomit-frame-pointer", "-fno-omit-frame-pointer", "-ffunction-sections",
                      "-fdata-sections"}))
    return role::irrelevant;
  if (option.matches({"-I*", "-iquote*", "-isystem*"})) return role::search_path;
  if (option.matches({"-O*", "-g*", "-std=*", "-D*", "-U*", "-m*", "-f*", "-pthread"}))
    return role::shapes_header;
  // clang-format on
  return role::rules_out;
}

std::string folder_named_by(const argument& option) {
  if (option.value) return *option.value;
  if (option.matches({"-I*"})) return option.text.substr(2);
  return option.text.substr(option.matches({"-iquote*"}) ? 7 : 8);
}

std::optional<std::string> macro_named_by(const argument& option) {
  if (!option.matches({"-D*", "-U*"})) return std::nullopt;
  const std::string definition = option.value.value_or(option.text.substr(2));
  return definition.substr(0, definition.find_first_of("=( \t"));
}

void add_paths_from_environment(std::vector<fs::path>& search_paths) {
  for (const char* variable : search_path_variables) {
    const std::optional<std::string> paths = text_setting(variable);
    for (std::size_t start = 0; paths && start <= paths->size();) {
      const std::size_t end = std::min(paths->find(':', start), paths->size());
      search_paths.emplace_back(end == start ? "." : paths->substr(start, end - start));
      start = end + 1;
    }
  }
}

// What is cut short ends in something that no prologue has.
source_file read_start(const fs::path& file) {
  std::string text = read_file(file, max_prologue_bytes).value_or("?");
  if (text.size() == max_prologue_bytes) text += "\n*/?";
  return {file, std::move(text)};
}

// The order of the folders is clang's to decide, so a name that two of them have is left alone.
std::optional<source_file> find_in(const std::vector<fs::path>& folders, const std::string& name) {
  std::error_code ignored;
  std::optional<fs::path> found;
  for (const fs::path& folder : folders) {
    if (!fs::is_regular_file(folder / name, ignored)) continue;
    if (found && !fs::equivalent(*found, folder / name, ignored)) return std::nullopt;
    if (!found) found = folder / name;
  }
  return found ? std::optional(read_start(*found)) : std::nullopt;
}

bool add_sources(const command_line& line, header_demands& found) {
  const header_reader read_own = [&](const fs::path& includer, const std::string& name,
                                     bool is_quoted) -> std::optional<source_file> {
    if (!is_quoted && line.has({"-iquote*"})) return std::nullopt;
    std::optional<source_file> beside;
    if (is_quoted) beside = find_in({includer.parent_path()}, name);
    return beside ? beside : find_in(found.search_paths, name);
  };
  bool has_source = false;
  for (const argument& input : line.arguments) {
    if (!input.is_input()) continue;
    const argument extension{fs::path(input.text).extension(), std::nullopt};
    if (extension.matches({".o", ".a", ".so"})) continue;
    if (!extension.matches({".cpp", ".cc", ".cxx", ".c++", ".C"}) ||
        !fs::is_regular_file(input.text))
      return false;
    std::optional<prologue> ahead = read_prologue(read_start(input.text), read_own);
    if (!ahead) return false;
    std::ranges::move(ahead->headers, std::back_inserter(found.ahead.headers));
    found.ahead.macros.merge(ahead->macros);
    has_source = true;
  }
  return has_source;
}

}  // namespace

std::vector<std::string> header_demands::options_with(const std::set<std::string>& kept) const {
  std::vector<std::string> words;
  for (const argument& option : options) {
    if (const auto macro = macro_named_by(option); macro && !kept.contains(*macro)) continue;
    words.push_back(option.text);
    if (option.value) words.push_back(*option.value);
  }
  return words;
}

std::optional<header_demands> demands_of(const command_line& line) {
  header_demands found;
  for (const argument& one : line.arguments) {
    if (one.is_input()) continue;
    switch (role_of(one)) {
      case role::irrelevant:
        break;
      case role::shapes_header:
        found.options.push_back(one);
        if (const auto macro = macro_named_by(one)) found.macros.insert(*macro);
        break;
      case role::search_path: {
        const std::string folder = folder_named_by(one);
        if (folder.starts_with('=') || folder.starts_with("$SYSROOT")) return std::nullopt;
        found.search_paths.emplace_back(folder);
        break;
      }
      case role::rules_out:
        return std::nullopt;
    }
  }
  add_paths_from_environment(found.search_paths);
  if (!add_sources(line, found)) return std::nullopt;
  // The sources were read as if the command line defined none of their macros.
  const auto is_given = [&](const std::string& name) { return found.macros.contains(name); };
  if (std::ranges::any_of(found.ahead.macros, is_given)) return std::nullopt;
  return found;
}

}  // namespace spoke::driver
