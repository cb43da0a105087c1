#include "driver/processes.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/files.hpp"

namespace spoke::driver {
namespace {

// Linux always allows twice as much, for the command and its environment together.
constexpr std::size_t max_command_bytes = 64 << 10;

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
