#include "driver/installed_headers.hpp"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <fstream>
#include <functional>

#include "support/build_id.hpp"
#include "support/files.hpp"

namespace spoke::driver {
namespace {

namespace fs = std::filesystem;

// Clang keeps absolute paths in a header. These name no build, and the overlay leads them to
// wherever the installation is.
constexpr const char* neutral_prefix = "/proc/self/cwd/spoke-prefix";
constexpr const char* overlay = "lib/spoke/headers/overlay.json";

// One spelling for options that read the header alike. Nothing for those that no header is made
// for.
std::optional<std::vector<std::string>> simplified(const std::vector<std::string>& options) {
  std::string level = "-O0";
  std::string standard = "-std=gnu++17";
  for (const std::string& text : options) {
    const argument option{text, std::nullopt};
    if (option.matches({"-O", "-O1", "-O2", "-O3"}))
      level = "-O2";
    else if (option.matches({"-O0"}))
      level = text;
    else if (option.matches({"-std=*"}))
      standard = text;
    else if (!option.matches({"-ffp-model=precise"}))  // the default
      return std::nullopt;
  }
  return {{level, standard}};
}

fs::path file_for(const toolchain& tools, const std::vector<std::string>& options) {
  std::string name = "sycl";
  for (const std::string& option : options) name += option;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return tools.prefix / "lib/spoke/headers" / (name + ".pch");
}

// Copying an installation changes its files' times, and stripping it changes the plugin.
std::string stamp_of(const fs::path& file) {
  std::error_code ignored;
  if (file.extension() == ".pch") return std::to_string(fs::file_size(file, ignored));
  // An upgrade may change only clang's libraries, but it gives the program a new time.
  if (file.filename().string().starts_with("clang++")) {
    const auto time = fs::last_write_time(file, ignored).time_since_epoch();
    return std::to_string(std::chrono::floor<std::chrono::seconds>(time).count());
  }
  const auto id = file.extension() == ".so" ? read_build_id(file) : std::nullopt;
  return std::to_string(std::hash<std::string>()(id ? *id : read_file(file).value_or("")));
}

toolchain at_neutral_prefix(toolchain tools) {
  tools.prefix = neutral_prefix;
  return tools;
}

stamping by_contents(const toolchain& tools, const std::vector<std::string>& options) {
  return {recipe_for(at_neutral_prefix(tools), options).text(), stamp_of, tools.prefix};
}

}  // namespace

std::optional<stored_header> find_installed(const toolchain& tools,
                                            const std::vector<std::string>& options) {
  const auto plain = simplified(options);
  if (!plain || !fs::exists(tools.prefix / overlay)) return std::nullopt;
  return by_contents(tools, *plain).find_fresh(file_for(tools, *plain));
}

// Clang's checks would refuse -O3 for -O2, and the stamps have covered the rest.
std::vector<std::string> options_for_installed(const toolchain& tools) {
  return {"-ivfsoverlay", tools.prefix / overlay, "-Xclang", "-fno-validate-pch"};
}

std::optional<stored_header> make_installed(const std::vector<std::string>& options) {
  const toolchain tools = at_neutral_prefix(find_toolchain());
  header_recipe recipe = recipe_for(tools, options);
  recipe.command.insert(recipe.command.end(), {"-Xclang", "-fno-pch-timestamp"});
  std::optional<stored_header> made = precompile(recipe, file_for(tools, options));
  if (made) std::ofstream(made->stamps()) << by_contents(tools, options).text_for(*made);
  return made;
}

}  // namespace spoke::driver
