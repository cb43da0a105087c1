#include "support/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <optional>
#include <system_error>

#include "support/error.hpp"
#include "support/files.hpp"

namespace spoke {
namespace {

constexpr std::size_t message_limit = std::size_t{1} << 20U;

[[noreturn]] void cannot_run(const std::string& program, int cause) {
  fail(error_kind::build, "cannot run {}: {}", program, std::generic_category().message(cause));
}

// A process that has closed a standard stream would otherwise get its number.
int above_standard_streams(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
  const file_descriptor low(descriptor);
  return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

int memory_file() { return above_standard_streams(memfd_create("spoke", MFD_CLOEXEC)); }

pid_t start(const std::vector<std::string>& command, const std::array<int, 3>& streams) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& argument : command)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream)
    posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
  pid_t child = 0;
  const int cause = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) cannot_run(command[0], cause);
  return child;
}

// Looks at the child as well as the pipe, which a fork in another thread may hold open.
bool collect_messages(pid_t child, int pipe, std::chrono::seconds limit, std::string& messages) {
  constexpr int pause_ms = 100;
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (std::chrono::steady_clock::now() < deadline) {
    siginfo_t state{};
    const bool has_ended =
        waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
    pollfd wanted{pipe, POLLIN, 0};
    const int ready = poll(&wanted, 1, has_ended ? 0 : pause_ms);
    if (ready == 0 && has_ended) return true;
    if (ready <= 0) continue;
    std::array<char, 4096> chunk{};
    const ssize_t count = read(pipe, chunk.data(), chunk.size());
    if (count == 0) return true;
    if (count > 0 && messages.size() < message_limit)
      messages.append(chunk.data(), static_cast<std::size_t>(count));
  }
  return false;
}

}  // namespace

child_outcome run_program(const std::vector<std::string>& command, std::string_view input,
                          std::chrono::seconds limit) {
  const file_descriptor given(memory_file());
  const file_descriptor written(memory_file());
  std::array<int, 2> ends{};
  if (!given || !written || !given.write(input) || lseek(given.get(), 0, SEEK_SET) != 0 ||
      pipe2(ends.data(), O_CLOEXEC) != 0)
    cannot_run(command[0], errno);
  const file_descriptor near_end(ends[0]);
  const pid_t child = [&] {
    const file_descriptor far_end(above_standard_streams(ends[1]));
    return start(command, {given.get(), written.get(), far_end.get()});
  }();

  child_outcome outcome;
  if (!collect_messages(child, near_end.get(), limit, outcome.messages)) {
    kill(child, SIGKILL);
    outcome.accident = fmt::format("took more than {} seconds", limit.count());
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (outcome.accident.empty() && WIFSIGNALED(status))
    outcome.accident = fmt::format("crashed ({})", strsignal(WTERMSIG(status)));
  outcome.status = outcome.accident.empty() ? WEXITSTATUS(status) : -1;
  if (lseek(written.get(), 0, SEEK_SET) == 0) outcome.output = written.read().value_or("");
  return outcome;
}

}  // namespace spoke
