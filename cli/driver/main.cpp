// spoke++: clang with Spoke's plugins, headers and library.
#include <csignal>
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

int run(const command_line& line) {
  const toolchain tools = find_toolchain();
  if (line.has({"--version"})) {
    std::puts("Spoke " SPOKE_VERSION ", a SYCL 2020 compiler, on");
    std::fflush(stdout);
  }
  std::vector<std::string> command = tools.compile_command();
  const header_choice header = precompiled_header_for(line, tools);
  if (header.file) append(command, {"-include-pch", *header.file});
  append(command, line.words);
  if (line.links()) append(command, tools.link_options(line));
  if (header.making.valid()) return run_and_wait(command);
  execute(command);
}

}  // namespace
}  // namespace spoke::driver

int main(int argc, char** argv) {
  std::signal(SIGCHLD, SIG_DFL);  // a caller that ignores it would hide the compiler's status
  try {
    return spoke::driver::run(spoke::driver::parse_command_line({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spoke++: error: %s\n", error.what());
  }
  return 1;
}
