#include "driver/header_recipe.hpp"

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "driver/processes.hpp"
#include "support/files.hpp"
#include "support/settings.hpp"

namespace spoke::driver {
namespace {

namespace fs = std::filesystem;

// Machines that share a cache differ in what -march=native means.
std::string processor_features() {
  const std::string all = read_file("/proc/cpuinfo", 16 << 10).value_or("");
  std::string features;
  for (const char* field : {"\nmodel name", "\nflags"})
    if (const std::size_t start = all.find(field); start != std::string::npos)
      features += all.substr(start, all.find('\n', start + 1) - start);
  return features;
}

// What can be installed without touching an input: clang takes the newest C++ library, and that
// looks for TBB.
std::string system_libraries() {
  std::error_code ignored;
  std::set<std::string> versions;
  for (const fs::directory_entry& entry : fs::directory_iterator("/usr/include/c++", ignored))
    versions.insert(entry.path().filename());
  std::string text = fs::exists("/usr/include/tbb/tbb.h", ignored) ? "tbb\n" : "";
  for (const std::string& version : versions) text += version + '\n';
  return text;
}

}  // namespace

std::string header_recipe::text() const {
  std::string text = circumstances + '\0' + header.string();
  for (const std::string& word : command) text += '\0' + word;
  return text + '\0';
}

header_recipe recipe_for(const toolchain& tools, const std::vector<std::string>& options) {
  header_recipe recipe{tools.compile_command(),
                       tools.prefix / "include/sycl/sycl.hpp",
                       {tools.clang, tools.front_end_plugin()},
                       system_libraries()};
  recipe.command.insert(recipe.command.end(), options.begin(), options.end());
  if (std::ranges::any_of(options, [](const std::string& one) { return one.ends_with("=native"); }))
    recipe.circumstances += processor_features();
  for (const char* variable : search_path_variables)
    if (const std::optional<std::string> paths = text_setting(variable))
      recipe.circumstances += std::string(variable) + "=" + *paths + "\n";
  return recipe;
}

std::optional<stored_header> precompile(const header_recipe& recipe, const fs::path& file) {
  stored_header made{file};
  const fs::path listing = made.with_extension(".inputs");
  fs::remove(made.stamps());
  fs::remove(made.names());
  std::ofstream(listing) << recipe.header.string() << '\n';
  std::vector<std::string> command = recipe.command;
  for (const std::string& word :
       std::vector<std::string>{"-sys-header-deps", "-header-include-file", listing,
                                "-plugin-arg-spoke-names", made.names()})
    command.insert(command.end(), {"-Xclang", word});
  command.insert(command.end(), {"-Qunused-arguments", "-fpch-instantiate-templates", "-x",
                                 "c++-header", recipe.header, "-o", file});
  const bool is_made = run_quietly(command) && fs::exists(made.names());

  std::set<fs::path> inputs(recipe.programs.begin(), recipe.programs.end());
  std::ifstream lines(listing);
  for (std::string line; std::getline(lines, line);) inputs.insert(line);
  fs::remove(listing);
  made.inputs.assign(inputs.begin(), inputs.end());
  return is_made ? std::optional(made) : std::nullopt;
}

std::string stamping::text_for(const stored_header& header) const {
  std::vector<fs::path> files = header.inputs;
  files.insert(files.end(), {header.names(), header.file});
  const std::string folder = (base / "").string();
  std::string text = recipe_text;
  for (const fs::path& file : files) {
    const std::string& path = file.native();
    text += stamp_of(file) + ' ' + path.substr(path.starts_with(folder) ? folder.size() : 0) + '\n';
  }
  return text;
}

std::optional<stored_header> stamping::find_fresh(const fs::path& file) const {
  stored_header found{file};
  const std::string text = read_file(found.stamps()).value_or("");
  if (!text.starts_with(recipe_text)) return std::nullopt;
  std::istringstream lines(text.substr(recipe_text.size()));
  for (std::string stamp, path; std::getline(lines, stamp, ' ') && std::getline(lines, path);)
    if (stamp != stamp_of(found.inputs.emplace_back(base / path))) return std::nullopt;
  // The header's own line comes last, which shows that none is missing.
  if (found.inputs.size() < 2 || found.inputs.back() != file) return std::nullopt;
  found.inputs.resize(found.inputs.size() - 2);
  return found;
}

}  // namespace spoke::driver
