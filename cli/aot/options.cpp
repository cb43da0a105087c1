#include "aot/options.hpp"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "support/error.hpp"
#include "support/text.hpp"

namespace spoke::aot {
namespace {

constexpr const char* usage =
    R"(Usage: spoke-aot --for TARGET[,TARGET...] [OPTION]... PROGRAM [LIBRARY]...

Compiles the kernels of a program and its libraries into PROGRAM.kernels. With that file beside
it, the program runs on a machine that has no LLVM. Name the libraries that it opens with dlopen.
PROGRAM may itself be a library. Static constructors are run, and main is not.

  --for TARGET       x86-64, x86-64-v2, x86-64-v3 or x86-64-v4 for CPUs; sm_70, sm_90 and so on for
                     NVIDIA GPUs; 'here' for every device that this machine lists.
                     Code for one CPU or NVIDIA GPU also runs on later ones
  --group-size SIZE  also make faster code for this work-group size, such as 256 or 16x16
  --help, --version
)";

std::array<std::uint32_t, 3> read_group_size(const std::string& text) {
  const std::string lower = lower_case(text);
  const std::vector<std::string_view> parts = split_and_trim(lower, "x");
  std::array<std::uint32_t, 3> size{};
  std::uint64_t items = 1;
  for (std::size_t axis = 0; axis < parts.size() && axis < 3; ++axis) {
    const std::string_view part = parts[parts.size() - 1 - axis];
    std::uint16_t length = 0;
    if (std::from_chars(part.begin(), part.end(), length).ptr == part.end()) size[axis] = length;
    items *= size[axis];
  }
  if (parts.size() > 3 || items == 0 || items > 65535)
    fail(error_kind::invalid, "'{}' is not a work-group size. Give one such as 256 or 16x16.",
         text);
  return size;
}

[[noreturn]] void answer(const char* text) {
  std::fputs(text, stdout);
  std::exit(0);
}

}  // namespace

options read_options(int argc, char** argv) {
  options read;
  for (int index = 1; index < argc; ++index) {
    const std::string word = argv[index];
    const std::string name = word.substr(0, word.find('='));
    const auto value = [&]() -> std::string {
      if (name != word) return word.substr(name.size() + 1);
      if (++index == argc) fail(error_kind::invalid, "{} needs a value. See --help.", name);
      return argv[index];
    };
    if (word == "--help" || word == "-h") answer(usage);
    if (word == "--version") answer("spoke-aot (Spoke) " SPOKE_VERSION "\n");
    if (name == "--for") {
      const std::string targets = lower_case(value());
      for (const std::string_view target : split_and_trim(targets, ",; "))
        if (!target.empty()) read.request.targets.emplace_back(target);
    } else if (name == "--group-size") {
      read.request.group_sizes.push_back(read_group_size(value()));
    } else if (word.starts_with('-')) {
      fail(error_kind::invalid, "there is no option {}. See --help.", word);
    } else {
      std::error_code problem;
      read.files.push_back(std::filesystem::canonical(word, problem));
      if (problem) fail(error_kind::invalid, "cannot open {}: {}.", word, problem.message());
    }
  }
  if (read.files.empty() || read.request.targets.empty())
    fail(error_kind::invalid,
         "name a program and its targets, as in: spoke-aot --for x86-64-v3,sm_90 ./app");
  read.request.output = read.files[0] + prepared_file_suffix;
  return read;
}

}  // namespace spoke::aot
