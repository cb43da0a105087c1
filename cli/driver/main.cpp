// spoke++: clang with Spoke's plugins, headers and library.
#include <cstdio>
#include <exception>

#include "driver/command_line.hpp"
#include "driver/precompiled_header.hpp"
#include "driver/toolchain.hpp"

namespace spoke::driver {
namespace {

void append(std::vector<std::string>& command, const std::vector<std::string>& words) {
  command.insert(command.end(), words.begin(), words.end());
}

[[noreturn]] void run(const command_line& line) {
  const toolchain tools = find_toolchain();
  if (line.has({"--version"})) {
    std::puts("Spoke " SPOKE_VERSION ", a SYCL 2020 compiler, on");
    std::fflush(stdout);
  }
  std::vector<std::string> command = tools.compile_command();
  if (const auto header = precompiled_header_for(line, tools))
    append(command, {"-include-pch", *header});
  append(command, line.words);
  if (line.links()) append(command, tools.link_options(line));
  execute(command);
}

}  // namespace
}  // namespace spoke::driver

int main(int argc, char** argv) {
  try {
    spoke::driver::run(spoke::driver::parse_command_line({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spoke++: error: %s\n", error.what());
  }
  return 1;
}
