#include "child.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>
#include <thread>

#include "support/error.hpp"
#include "support/files.hpp"

namespace spoke::sycl_ls {
namespace {

using clock = std::chrono::steady_clock;

[[noreturn]] void be_the_child(const file_descriptor& channel,
                               const std::function<answer()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // some drivers chatter
  answer reply;
  try {
    reply = work();
  } catch (const std::exception& failure) {
    reply.text = failure.what();
  }
  std::fflush(stdout);
  // The first letter also tells an answer from a driver's own call of exit(0).
  _exit(channel.write((reply.success ? 'y' : 'n') + reply.text) ? EXIT_SUCCESS : EXIT_FAILURE);
}

std::optional<int> wait_until(pid_t child, clock::time_point deadline) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) != child) {
    if (clock::now() > deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return status;
}

}  // namespace

child_result run_in_child(std::chrono::seconds limit, const std::function<answer()>& work) {
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, a child's status is lost
  std::fflush(nullptr);
  // A file, unlike a pipe, neither fills up nor stays open in the processes that drivers start.
  const file_descriptor channel(memfd_create("answer", MFD_CLOEXEC));
  const pid_t child = channel ? fork() : -1;
  if (child < 0)
    fail(error_kind::runtime, "cannot start a process: {}. Check the limits that ulimit shows.",
         std::strerror(errno));
  if (child == 0) be_the_child(channel, work);

  const std::optional<int> status = wait_until(child, clock::now() + limit);
  if (!status) {
    kill(child, SIGKILL);
    // A process that is stuck in a kernel module outlives even that.
    wait_until(child, clock::now() + std::chrono::seconds(1));
    return {ending::timed_out, {false, fmt::format("did not finish within {} s", limit.count())}};
  }
  if (WIFSIGNALED(*status))
    return {ending::crashed, {false, fmt::format("crashed ({})", strsignal(WTERMSIG(*status)))}};
  lseek(channel.get(), 0, SEEK_SET);
  const std::string bytes = channel.read().value_or("");
  if (bytes.empty() || WEXITSTATUS(*status) != EXIT_SUCCESS)
    return {ending::crashed,
            {false, fmt::format("ended the process with status {}", WEXITSTATUS(*status))}};
  return {ending::answered, {bytes[0] == 'y', bytes.substr(1)}};
}

}  // namespace spoke::sycl_ls
