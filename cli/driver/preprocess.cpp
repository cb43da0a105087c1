#include "driver/preprocess.hpp"

#include <algorithm>
#include <fstream>
#include <functional>
#include <iostream>
#include <set>

#include "driver/processes.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace spoke::driver {
namespace {

// The names in markers such as `# 1 "a.hpp" 1`, with their escapes.
std::set<std::string_view> files_in(std::string_view text) {
  std::set<std::string_view> names;
  constexpr std::string_view marker = "# 1 \"";
  for (std::size_t start = text.find(marker); start != std::string_view::npos;
       start = text.find(marker, start + 1)) {
    if (start != 0 && text[start - 1] != '\n') continue;
    std::string_view name = text.substr(start + marker.size());
    name = name.substr(0, name.find('\n'));
    if (!name.starts_with('<')) names.insert(name.substr(0, name.rfind('"')));
  }
  return names;
}

// A name with escapes cannot be opened as it stands, and so counts.
bool may_mention(std::string_view file, std::string_view macro) {
  const std::optional<std::string> text = read_file(file);
  return !text || text->find(macro) != std::string::npos;
}

bool defines_spir_in_kernels(const command_line& line) {
  return line.has({"-DSPOKE_SPIR_IN_KERNELS"});
}

bool writes_rule(const command_line& line) { return line.has({"-M", "-MM"}); }

// It writes to standard output.
std::vector<std::string> device_command(const command_line& line, const toolchain& tools) {
  std::vector<std::string> words = tools.prepare_openmp(line);
  words.emplace_back("-D__SYCL_DEVICE_ONLY__");
  if (defines_spir_in_kernels(line)) words.emplace_back("-D__SPIR__");
  for (const argument& one : line.arguments) {
    const bool shapes_the_rule = one.matches({"-M", "-MM", "-MG", "-MP", "-MT*", "-MQ*"});
    if (one.matches({"-o*", "-M*", "-Wp,-M*"}) && !(shapes_the_rule && writes_rule(line))) continue;
    words.push_back(one.text);
    if (one.value) words.push_back(*one.value);
  }
  std::vector<std::string> command = tools.compile_command();
  std::ranges::move(fit_on_command_line(words), std::back_inserter(command));
  return command;
}

std::string describe_device_parse(std::string_view host_text, const command_line& line,
                                  const toolchain& tools) {
  const std::set<std::string_view> host_files = files_in(host_text);
  const bool is_parsed_twice = std::ranges::any_of(host_files, [&](std::string_view file) {
    return may_mention(file, "__SYCL_DEVICE_ONLY__") ||
           (defines_spir_in_kernels(line) && may_mention(file, "__SPIR__"));
  });
  if (!is_parsed_twice) return "";
  std::string device_text;
  run_and_capture(device_command(line, tools), device_text, errors::hidden);
  std::string description;
  for (const std::string_view file : files_in(device_text))
    if (!host_files.contains(file)) description += fmt::format("# 1 \"{}\"\n", file);
  return description + fmt::format("/* The second parse has the digest {:016x}. */\n",
                                   std::hash<std::string>()(device_text));
}

// Make adds up the prerequisites of several rules for one target.
std::string rule_of_device_parse(std::string_view host_rule, const command_line& line,
                                 const toolchain& tools) {
  std::string rule;
  const int status = run_and_capture(device_command(line, tools), rule, errors::hidden);
  return status != 0 || rule == host_rule ? "" : rule;
}

std::string output_of(const command_line& line) {
  const std::string_view option = writes_rule(line) && line.has({"-MF*"}) ? "-MF" : "-o";
  std::string output = "-";
  for (const argument& one : line.arguments)
    if (one.text.starts_with(option)) output = one.value.value_or(one.text.substr(option.size()));
  return output;
}

}  // namespace

bool only_preprocesses(const command_line& line) {
  // What is not a regular file cannot be read twice.
  const auto is_stream = [](const argument& one) {
    std::error_code ignored;
    return one.is_input() && !std::filesystem::is_regular_file(one.text, ignored);
  };
  if (line.has({"-###"}) || std::ranges::any_of(line.arguments, is_stream)) return false;
  if (writes_rule(line)) return !line.has({"-MD", "-MMD", "-DSPOKE_SINGLE_PARSE"});
  return line.has({"-E"}) && !line.has({"-P", "-dM"});
}

int preprocess(const std::vector<std::string>& command, const command_line& line,
               const toolchain& tools) {
  const auto ending_for = writes_rule(line) ? rule_of_device_parse : describe_device_parse;
  const std::string output = output_of(line);
  if (output == "-") {
    std::string text;
    const int status = run_and_capture(command, text, errors::shown);
    std::cout << text;
    if (status == 0) std::cout << ending_for(text, line, tools);
    if (!std::cout.flush()) fail(error_kind::runtime, "cannot write to standard output");
    return status;
  }
  const int status = run_and_wait(command);
  if (status != 0 || !std::filesystem::is_regular_file(output)) return status;
  std::ofstream file(output, std::ios::app);
  file << ending_for(read_file(output).value_or(""), line, tools);
  if (!file.flush()) fail(error_kind::runtime, "cannot write to '{}'", output);
  return 0;
}

}  // namespace spoke::driver
