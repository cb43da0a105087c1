#include "driver/command_line.hpp"

#include <algorithm>

#include <sys/stat.h>

#include "driver/response_files.hpp"
#include "support/error.hpp"

namespace spoke::driver {
namespace {

bool takes_separate_value(const argument& option) {
  // clang-format off
  return option.matches({
      "-o", "-x", "-D", "-U", "-I", "-L", "-l", "-B", "-F", "-T", "-e", "-u", "-z",
      "-MF", "-MT", "-MQ", "-MJ", "-include", "-include-pch", "-imacros", "-isystem", "-iquote",
      "-idirafter", "-isysroot", "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-cxx-isystem",
      "-ivfsoverlay", "-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xanalyzer", "-Xs",
      "--in-place-of", "-Xarch_*", "-Xopenmp-target*", "-Xoffload-linker*", "-Xsycl-target-*", "-mllvm", "-rpath",
      "-target", "-resource-dir", "-working-directory", "--sysroot", "--param", "--config",
      "--output", "--language", "--std", "--serialize-diagnostics", "-serialize-diagnostics"});
  // clang-format on
}

bool is_ignored(const argument& option) {
  // As CMake's launcher, spoke++ is handed the compiler that it replaces.
  if (option.matches({"--in-place-of"})) return true;
  // DPC++'s options choose targets and code splitting, which Spoke settles when the program runs.
  return option.matches({"-fsycl", "-fsycl-*", "-fno-sycl*", "-sycl-std=*", "-Xsycl-target-*",
                         "-Xs", "-Wsycl-*", "-Wno-sycl-*", "-fpreview-breaking-changes",
                         "-flink-huge-device-code", "--gcc-toolchain="});
}

// What a pipe held is gone once it has been read.
bool can_be_read_again(const std::string& response_argument) {
  struct stat status{};
  return stat(response_argument.c_str() + 1, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_header(const argument& input, std::string_view language) {
  if (!language.empty() && language != "none") return language.ends_with("-header");
  return std::ranges::any_of(std::initializer_list<std::string_view>{".h", ".hh", ".hpp", ".hxx"},
                             [&](std::string_view ending) { return input.text.ends_with(ending); });
}

}  // namespace

bool argument::matches(std::initializer_list<std::string_view> patterns) const {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? text.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : text == pattern;
  });
}

bool command_line::has(std::initializer_list<std::string_view> patterns) const {
  return std::ranges::any_of(arguments, [&](const argument& one) { return one.matches(patterns); });
}

bool command_line::links() const {
  if (has({"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "-emit-ast", "--precompile",
           "--analyze", "--compile", "--assemble", "--preprocess"}))
    return false;
  std::string language;
  for (const argument& one : arguments) {
    if (one.matches({"-x*"})) language = one.value.value_or(one.text.substr(2));
    if (one.is_input() ? !is_header(one, language) : one.matches({"-l*", "-Wl,*"})) return true;
  }
  return false;
}

command_line parse_command_line(const std::vector<std::string>& typed) {
  std::vector<std::string> expanded;
  bool can_pass_as_typed = true;
  for (const std::string& word : typed) {
    const auto words = expand_response_file(word);
    if (words && !can_be_read_again(word)) can_pass_as_typed = false;
    if (words)
      expanded.insert(expanded.end(), words->begin(), words->end());
    else
      expanded.push_back(word);
  }

  command_line line;
  for (std::size_t i = 0; i < expanded.size(); ++i) {
    argument next{expanded[i], std::nullopt};
    if (takes_separate_value(next)) {
      if (++i == expanded.size()) fail(error_kind::invalid, "'{}' needs a value", next.text);
      next.value = expanded[i];
    }
    if (next.matches({"-fsycl-device-only"}))
      fail(error_kind::invalid, "'{}' is not supported: kernels are always part of the object file",
           next.text);
    if (next.matches({"-fp-model=*"})) {  // Intel's spelling
      next.text.insert(1, "f");
      can_pass_as_typed = false;
    }
    if (is_ignored(next)) {
      can_pass_as_typed = false;
      continue;
    }
    line.words.push_back(next.text);
    if (next.value) line.words.push_back(*next.value);
    line.arguments.push_back(std::move(next));
  }
  // A response file may hold more than a command line can.
  if (can_pass_as_typed) line.words = typed;
  return line;
}

}  // namespace spoke::driver
