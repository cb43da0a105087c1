#include "driver/toolchain.hpp"

#include <cstdlib>

#include <unistd.h>

#include "support/settings.hpp"

namespace spoke::driver {
namespace {

namespace fs = std::filesystem;

bool is_program(const fs::path& path) { return access(path.c_str(), X_OK) == 0; }

}  // namespace

toolchain find_toolchain() {
  return {fs::read_symlink("/proc/self/exe").parent_path().parent_path(),
          is_program(SPOKE_CLANG) ? SPOKE_CLANG : "clang++-22"};
}

std::vector<std::string> toolchain::compile_command() const {
  std::vector<std::string> command{
      clang, "--start-no-unused-arguments", "-D__SPOKE__", "-D__SYCL_SINGLE_SOURCE__=1",
      "-DSYCL_LANGUAGE_VERSION=202012L", "-D__SYCL_UNNAMED_LAMBDA__=1",
      "-DSYCL_EXTERNAL=__attribute__((annotate(\"spoke.external\")))",
      "-fplugin=" + front_end_plugin().string(), "-fpass-plugin=" + pass_plugin().string(),
      // Without a record file this only makes clang track source lines, which errors in kernels
      // need, and it adds no debug information.
      "-Xclang", "-opt-record-format", "-Xclang", "yaml",
      // This would run before the pass, and its records of variables do not survive inlining there.
      "-Xclang", "-fexperimental-assignment-tracking=disabled"};
  // Naming /usr/include again would move it ahead of the C++ library, which breaks #include_next.
  if (prefix != "/usr") command.push_back("-isystem" + (prefix / "include").string());
  command.emplace_back("--end-no-unused-arguments");
  return command;
}

std::vector<std::string> toolchain::c_command() const { return {clang, "--driver-mode=gcc"}; }

std::vector<std::string> toolchain::link_options(const command_line& line) const {
  const std::string libraries = prefix / "lib";
  std::vector<std::string> options{"-L" + libraries, "-lspoke",  "-Xlinker",
                                   "-rpath",         "-Xlinker", libraries};
  // lld is faster than GNU ld, and takes -flto objects without a plugin.
  if (!line.has({"-fuse-ld=*", "--ld-path=*"}) && is_program(clang.parent_path() / "ld.lld"))
    options.emplace_back("-fuse-ld=lld");
  return options;
}

std::vector<std::string> toolchain::prepare_openmp(const command_line& line) const {
  if (!line.has({"-fopenmp", "-fopenmp=libomp"})) return {};
  // Both folders are searched last, so that clang's own OpenMP and the user's come first.
  const std::string folder = prefix / "lib/spoke/openmp";
  const std::optional<std::string> paths = text_setting("LIBRARY_PATH");
  setenv("LIBRARY_PATH", (paths ? *paths + ":" + folder : folder).c_str(), 1);
  return {"--start-no-unused-arguments", "-idirafter", folder, "--end-no-unused-arguments"};
}

}  // namespace spoke::driver
