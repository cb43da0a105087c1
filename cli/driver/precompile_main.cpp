// spoke-precompile HEADER DEPFILE -OLEVEL -std=STANDARD: the build's step that makes one of the
// installed headers, and tells the build what it was made from.
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "driver/installed_headers.hpp"
#include "support/error.hpp"

namespace {

std::string escaped_for_make(const std::string& path) {
  std::string text;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace spoke;
  using namespace spoke::driver;
  if (argc != 5) fail(error_kind::invalid, "spoke-precompile is run by Spoke's build, not by hand");
  for (const char* variable : search_path_variables) unsetenv(variable);
  unsetenv("CCC_OVERRIDE_OPTIONS");
  const std::optional<stored_header> made = make_installed({argv + 3, argv + argc});
  if (!made) fail(error_kind::build, "spoke++ {} {} cannot compile sycl.hpp", argv[3], argv[4]);
  std::ofstream rule(argv[2]);
  rule << escaped_for_make(argv[1]) << ':';
  for (const std::filesystem::path& input : made->inputs)
    rule << ' ' << escaped_for_make(std::filesystem::weakly_canonical(input));
  // A package that is installed may bring files with old times, or a new C++ library.
  for (const char* folder : {"/usr/include", "/usr/include/c++"})
    if (std::filesystem::exists(folder)) rule << ' ' << folder;
  rule << '\n';
  return 0;
} catch (const std::exception& problem) {
  std::fprintf(stderr, "%s\n", problem.what());
  return 1;
}
