#include "driver/command_line.hpp"

#include <algorithm>
#include <filesystem>

#include <sys/stat.h>

#include "driver/dpcpp_options.hpp"
#include "driver/response_files.hpp"
#include "support/error.hpp"
#include "support/words.hpp"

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
      "--output", "--language", "--std", "--serialize-diagnostics", "-serialize-diagnostics",
      "-Xcuda-ptxas", "-Xcuda-fatbinary", "-fp-model", "-fp-speculation", "-diag-disable",
      "-diag-enable", "-fsycl-default-sub-group-size"});
  // clang-format on
}

// Intel's -debug may stand alone.
bool is_debug_level(const std::string& word) {
  return argument{word, std::nullopt}.matches(
      {"all", "full", "minimal", "none", "extended", "inline-debug-info", "parallel"});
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

void add(command_line& line, const std::string& text,
         const std::optional<std::string>& value = std::nullopt) {
  line.arguments.push_back({text, value});
  line.words.push_back(text);
  if (value) line.words.push_back(*value);
}

void warn(command_line& line, const argument& option, const std::string& reason) {
  const std::string warning = fmt::format("'{}{}' has no effect: {}", option.text,
                                          option.value ? " " + *option.value : "", reason);
  if (std::ranges::count(line.warnings, warning) == 0) line.warnings.push_back(warning);
}

command_line pair_with_values(const std::vector<std::string>& words) {
  command_line line;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const argument next{words[i], std::nullopt};
    if (takes_separate_value(next)) {
      if (++i == words.size()) fail(error_kind::invalid, "'{}' needs a value", next.text);
      add(line, next.text, words[i]);
    } else if (next.text == "-debug" && i + 1 < words.size() && is_debug_level(words[i + 1])) {
      add(line, "-debug=" + words[++i]);
    } else {
      add(line, next.text);
    }
  }
  return line;
}

// The plugins learn of Spoke's own options through macros, which a precompiled header depends on.
std::optional<translation> translate_own_option(const argument& option) {
  // As CMake's launcher, spoke++ is handed the compiler that it replaces.
  if (option.matches({"--in-place-of"})) return translation{};
  if (option.matches({"-fspoke-define-spir"})) return translation{{"-D__SPIR__=1"}, ""};
  if (option.matches({"-fspoke-define-spir=kernels"}))
    return translation{{"-DSPOKE_SPIR_IN_KERNELS"}, ""};
  if (option.matches({"-Wno-spoke-target-macros"}))
    return translation{{"-DSPOKE_NO_TARGET_MACRO_WARNING"}, ""};
  return std::nullopt;
}

// CMake gives a target's -fsycl to its C files too.
bool only_compiles_c(const command_line& line) {
  return !line.links() && std::ranges::any_of(line.arguments, [](const argument& one) {
    return one.is_input() && one.text.ends_with(".c");
  });
}

bool is_switched_off(const command_line& line, std::string_view on, std::string_view off) {
  bool is_off = false;
  for (const argument& one : line.arguments)
    if (one.matches({on, off})) is_off = one.text == off;
  return is_off;
}

// DPC++ gathers device code into an object for another compiler to link. Spoke's objects already
// hold theirs, so that one is empty.
command_line empty_device_object(const command_line& asked) {
  std::string output;
  for (const argument& one : asked.arguments) {
    if (one.is_input() && output.empty())
      output = std::filesystem::path(one.text).stem().string() + "-sycl.o";
    if (one.matches({"-o"})) output = *one.value;
  }
  return pair_with_values({"-c", "-x", "c++", "/dev/null", "-o", output});
}

}  // namespace

bool argument::matches(std::initializer_list<std::string_view> patterns) const {
  return spoke::matches(text, patterns);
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

command_line parse_command_line(const std::vector<std::string>& typed, std::string_view program) {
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
  const command_line asked = pair_with_values(expanded);

  command_line line;
  const argument name{std::string(program), std::nullopt};
  line.is_sycl =
      !name.matches({"clang", "icx"}) || (asked.has({"-fsycl"}) && !only_compiles_c(asked));
  // Intel's compilers optimise unless they are told otherwise.
  if (name.matches({"icpx", "icx", "dpcpp"}) && !asked.has({"-O*", "-g*"})) add(line, "-O2");
  for (const argument& one : asked.arguments) {
    std::optional<translation> changed = translate_own_option(one);
    if (!changed) changed = translate_dpcpp_option(one, asked);
    if (!changed) {
      add(line, one.text, one.value);
      continue;
    }
    for (const std::string& option : changed->options) add(line, option);
    if (!changed->warning.empty() && !asked.has({"-w"})) warn(line, one, changed->warning);
  }
  if (is_switched_off(asked, "-fsycl", "-fno-sycl")) add(line, "-USYCL_LANGUAGE_VERSION");
  if (is_switched_off(asked, "-fsycl-unnamed-lambda", "-fno-sycl-unnamed-lambda"))
    add(line, "-U__SYCL_UNNAMED_LAMBDA__");
  if (asked.has({"-fsycl-link"}) && line.links()) return empty_device_object(asked);
  // A response file may hold more than a command line can.
  if (can_pass_as_typed && line.words == expanded) line.words = typed;
  return line;
}

}  // namespace spoke::driver
