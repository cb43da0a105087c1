// spoke++: clang with Spoke's plugins, headers and library.
#include <csignal>
#include <cstdio>
#include <exception>

#include "driver/command_line.hpp"
#include "driver/precompiled_header.hpp"
#include "driver/preprocess.hpp"
#include "driver/processes.hpp"
#include "driver/toolchain.hpp"

namespace spoke::driver {
namespace {

constexpr const char* help_text = R"(Usage: spoke++ [options] files...

Compiles and links SYCL 2020 programs. One binary runs on every device, so there is no target to name.
It takes clang's options and response files; --help-hidden lists them.

Spoke's options:
  -fspoke-define-spir          Define __SPIR__, for code whose kernels are empty without a target macro
  -fspoke-define-spir=kernels  Define it only where __SYCL_DEVICE_ONLY__ is defined, as DPC++ does
  -Wno-spoke-target-macros     Do not warn when a program tests __SPIR__ or __NVPTX__
  -DSPOKE_SINGLE_PARSE         Never parse a file a second time with __SYCL_DEVICE_ONLY__
  --help, --version

DPC++'s options are translated or accepted, with a warning where their meaning is lost:
  -fsycl, -fsycl-targets=..., -fsycl-*, -fno-sycl-*, -sycl-std=2020, -Xsycl-target-backend ARG, -Xs ARG
  -fp-model=precise|fast|fast=2|consistent|strict, -qopenmp, -fiopenmp, -xHost, -ipo, -qopt-*

For build files that ask for icpx, clang++ or libsycl by name, use the prefix lib/spoke/dpcpp.
sycl-ls lists the devices.
)";

void append(std::vector<std::string>& command, const std::vector<std::string>& words) {
  command.insert(command.end(), words.begin(), words.end());
}

int run(const command_line& line) {
  for (const std::string& warning : line.warnings)
    std::fprintf(stderr, "spoke++: warning: %s\n", warning.c_str());
  if (line.has({"--help", "-help"})) return std::fputs(help_text, stdout) < 0 ? 1 : 0;
  if (line.has({"--version"})) {
    std::puts("Spoke " SPOKE_VERSION ", a SYCL 2020 compiler, on");
    std::fflush(stdout);
  }
  const toolchain tools = find_toolchain();
  std::vector<std::string> command = line.is_sycl ? tools.compile_command() : tools.c_command();
  const header_choice header = line.is_sycl ? precompiled_header_for(line, tools) : header_choice{};
  append(command, header.options);
  append(command, fit_on_command_line(line.words));
  append(command, tools.prepare_openmp(line));
  if (line.is_sycl && line.links()) append(command, tools.link_options(line));
  if (line.is_sycl && only_preprocesses(line)) return preprocess(command, line, tools);
  if (header.making.valid()) return run_and_wait(command);
  execute(command);
}

}  // namespace
}  // namespace spoke::driver

int main(int argc, char** argv) {
  std::signal(SIGCHLD, SIG_DFL);  // a caller that ignores it would hide the compiler's status
  try {
    const std::string name = std::filesystem::path(argv[0]).filename();
    return spoke::driver::run(spoke::driver::parse_command_line({argv + 1, argv + argc}, name));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spoke++: error: %s\n", error.what());
  }
  return 1;
}
