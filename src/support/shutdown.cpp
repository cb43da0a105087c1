#include "support/shutdown.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <set>
#include <utility>

#include "support/fork.hpp"

namespace spoke {
namespace {

using enum shutdown_step;

struct registry {
  fork_safe_mutex mutex;
  std::set<std::pair<shutdown_step, void (*)()>> actions;
};

registry& the_registry() {
  static registry& instance = *new registry;
  return instance;
}

std::atomic<bool> has_begun = false;

void run_steps(shutdown_step first, shutdown_step last) {
  has_begun = true;
  std::unique_lock lock(the_registry().mutex);
  const auto actions = the_registry().actions;
  lock.unlock();
  for (const auto& [step, action] : actions)
    if (step >= first && step <= last) action();
}

void run_first_step() { run_steps(stop_compiling, stop_compiling); }
void run_all_steps() { run_steps(stop_compiling, write_records); }

// The exiting thread's own objects go before all static ones, even those that are yet to be made.
struct main_thread_guard {
  ~main_thread_guard() { run_first_step(); }
};

__attribute__((constructor)) void watch_main_thread() {
  if (syscall(SYS_gettid) != getpid()) return;
  thread_local const main_thread_guard guard;
}

__attribute__((destructor)) void run_steps_without_drivers() {
  run_steps(stop_compiling, finish_host_work);
  run_steps(write_records, write_records);
}

}  // namespace

void at_shutdown(shutdown_step step, void (*action)()) {
  if (!has_begun) watch_main_thread();
  const std::lock_guard lock(the_registry().mutex);
  the_registry().actions.emplace(step, action);
  std::atexit(step == stop_compiling ? run_first_step : run_all_steps);
}

bool shutdown_has_begun() { return has_begun; }

}  // namespace spoke
