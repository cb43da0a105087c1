// Runs a command, then prints its seconds and its peak memory in bytes. Python cannot measure the
// memory itself: a child's peak starts at the size of the process that spawned it.
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <ctime>

namespace {

double now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

int main(int argc, char** argv) {
  const double start = now();
  pid_t child = 0;
  int status = 0;
  rusage usage{};
  if (argc < 2 || posix_spawn(&child, argv[1], nullptr, nullptr, argv + 1, environ) != 0 ||
      wait4(child, &status, 0, &usage) != child || status != 0)
    return 1;
  std::printf("%f %ld\n", now() - start, usage.ru_maxrss * 1024);
}
