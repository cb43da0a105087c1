#include "driver/toolchain.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/settings.hpp"

namespace spoke::driver {
namespace {

namespace fs = std::filesystem;

// Linux always allows twice as much, for the command and its environment together.
constexpr std::size_t max_command_bytes = 64 << 10;

bool is_program(const fs::path& path) { return access(path.c_str(), X_OK) == 0; }

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

[[noreturn]] void fail_to_run(const std::vector<std::string>& command, int cause) {
  fail(error_kind::runtime, "cannot run {}: {}{}", command[0], std::strerror(cause),
       cause == ENOENT ? "; install clang 22 (Debian's package is clang-22)" : "");
}

struct redirections {
  redirections() { posix_spawn_file_actions_init(&actions); }
  redirections(const redirections&) = delete;
  redirections& operator=(const redirections&) = delete;
  ~redirections() { posix_spawn_file_actions_destroy(&actions); }

  void discard(int stream) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }

  posix_spawn_file_actions_t actions{};
};

int run(const std::vector<std::string>& command, const posix_spawn_file_actions_t* actions) {
  pid_t child = 0;
  const int refusal = posix_spawnp(&child, command[0].c_str(), actions, nullptr,
                                   pointers_to(command).data(), environ);
  if (refusal != 0) fail_to_run(command, refusal);
  int status = 0;
  if (waitpid(child, &status, 0) != child) fail_to_run(command, errno);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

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

std::vector<std::string> fit_on_command_line(std::vector<std::string> words) {
  std::string text;
  for (const std::string& word : words) {
    text += '"';
    for (const char letter : word) {
      if (letter == '"' || letter == '\\') text += '\\';
      text += letter;
    }
    text += "\"\n";
  }
  if (text.size() < max_command_bytes) return words;
  const file_descriptor file(memfd_create("options", MFD_CLOEXEC));
  const int inherited = file && file.write(text) ? dup(file.get()) : -1;
  if (inherited < 0) return words;
  return {fmt::format("@/proc/self/fd/{}", inherited)};
}

void execute(const std::vector<std::string>& command) {
  execvp(command[0].c_str(), pointers_to(command).data());
  fail_to_run(command, errno);
}

int run_and_wait(const std::vector<std::string>& command) { return run(command, nullptr); }

int run_and_capture(const std::vector<std::string>& command, std::string& output, errors shown) {
  const file_descriptor file(memfd_create("output", MFD_CLOEXEC));
  if (!file) fail_to_run(command, errno);
  redirections streams;
  posix_spawn_file_actions_adddup2(&streams.actions, file.get(), STDOUT_FILENO);
  if (shown == errors::hidden) streams.discard(STDERR_FILENO);
  const int status = run(command, &streams.actions);
  lseek(file.get(), 0, SEEK_SET);
  output = file.read().value_or("");
  return status;
}

bool run_quietly(const std::vector<std::string>& command) {
  redirections streams;
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) streams.discard(stream);
  return run(command, &streams.actions) == 0;
}

}  // namespace spoke::driver
