#include "driver/precompiled_header.hpp"

#include <algorithm>
#include <set>

#include "driver/header_store.hpp"
#include "driver/source_prologue.hpp"
#include "support/cache_directory.hpp"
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
  if (option.matches({"-o", "-c", "-S", "-fsyntax-only", "-MD", "-MMD", "-MP", "-MF*", "-MT*",
                      "-MQ*", "-l*", "-L*", "-Wl,*", "-Xlinker", "-shared", "-rdynamic", "-s",
                      "-pie", "-no-pie", "-pipe", "-fuse-ld=*", "-static-lib*", "-v",
                      "-emit-llvm", "--start-no-unused-arguments", "--end-no-unused-arguments"}))
    return role::irrelevant;
  if (option.matches({"-Wp,*", "-I-", "-isystem-after", "-fmodule*", "-fcxx-modules", "-gmodules",
                      "-gen-*", "-fplugin*", "-fpch*", "-ftime-*", "-fsave-*", "-fproc-stat*",
                      "-fdriver-only", "-fprebuilt-*", "-module-*", "-fopenmp-targets*"}))
    return role::rules_out;
  if (option.matches({"-I*", "-iquote*", "-isystem*"})) return role::search_path;
  if (option.matches({"-O*", "-g*", "-std=*", "-D*", "-U*", "-m*", "-f*", "-W*", "-w", "-pthread",
                      "-pedantic*"}))
    return role::shapes_header;
  // clang-format on
  return role::rules_out;
}

// What the command line asks of the header.
struct demands {
  std::vector<std::string> options;
  std::vector<fs::path> search_paths;
  std::vector<fs::path> earlier_headers;
  bool has_source = false;
};

bool add_input(const fs::path& input, demands& found) {
  const argument extension{input.extension(), std::nullopt};
  if (extension.matches({".o", ".a", ".so"})) return true;
  if (!extension.matches({".cpp", ".cc", ".cxx", ".c++", ".C"}) || !fs::is_regular_file(input))
    return false;
  const auto headers = headers_before_sycl(read_file(input, max_prologue_bytes).value_or(""));
  if (!headers) return false;
  found.earlier_headers.insert(found.earlier_headers.end(), headers->begin(), headers->end());
  found.has_source = true;
  return true;
}

std::string folder_named_by(const argument& option) {
  if (option.value) return *option.value;
  if (option.matches({"-I*"})) return option.text.substr(2);
  return option.text.substr(option.matches({"-iquote*"}) ? 7 : 8);
}

std::optional<demands> demands_of(const command_line& line) {
  demands found;
  for (const argument& one : line.arguments) {
    if (one.is_input()) {
      if (!add_input(one.text, found)) return std::nullopt;
      continue;
    }
    switch (role_of(one)) {
      case role::irrelevant:
        break;
      case role::shapes_header:
        found.options.push_back(one.text);
        if (one.value) found.options.push_back(*one.value);
        break;
      case role::search_path:
        found.search_paths.emplace_back(folder_named_by(one));
        break;
      case role::rules_out:
        return std::nullopt;
    }
  }
  return found.has_source ? std::optional(found) : std::nullopt;
}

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

// Machines that share a cache differ in what -march=native means.
std::string processor_features() {
  const std::string all = read_file("/proc/cpuinfo", 16 << 10).value_or("");
  std::string features;
  for (const char* field : {"\nmodel name", "\nflags"})
    if (const std::size_t start = all.find(field); start != std::string::npos)
      features += all.substr(start, all.find('\n', start + 1) - start);
  return features;
}

header_choice find_header(const command_line& line, const toolchain& tools) {
  std::optional<demands> asked = demands_of(line);
  const std::optional<fs::path> root = cache_root();
  if (!asked || !root || text_setting("CCC_OVERRIDE_OPTIONS")) return {};
  const std::optional<fs::path> folder = private_directory(*root, "headers");
  if (!folder) return {};

  header_recipe recipe{tools.compile_command(),
                       tools.prefix / "include/sycl/sycl.hpp",
                       {tools.clang, tools.front_end_plugin()},
                       line.has({"-march=native", "-mtune=native"}) ? processor_features() : ""};
  recipe.command.insert(recipe.command.end(), asked->options.begin(), asked->options.end());
  // Clang searches these by itself.
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    const std::optional<std::string> paths = text_setting(variable);
    if (!paths) continue;
    recipe.circumstances += std::string(variable) + "=" + *paths + "\n";
    for (std::size_t start = 0; start <= paths->size();) {
      const std::size_t end = std::min(paths->find(':', start), paths->size());
      asked->search_paths.emplace_back(end == start ? "." : paths->substr(start, end - start));
      start = end + 1;
    }
  }
  std::optional<stored_header> stored = find_stored(*folder, recipe);
  if (!stored) return {{}, std::async(std::launch::async, make_stored, *folder, recipe)};

  std::vector<fs::path>& headers = stored->inputs;
  for (const fs::path& name : asked->earlier_headers)
    headers.push_back(tools.prefix / "include" / name);
  const bool is_shadowed = std::ranges::any_of(
      asked->search_paths, [&](const fs::path& path) { return shadows(path, headers); });
  if (is_shadowed) return {};
  return {stored->file, {}};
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
