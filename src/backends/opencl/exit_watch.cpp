#include "backends/opencl/exit_watch.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "backends/opencl/native_context.hpp"
#include "support/fork.hpp"

namespace spoke::opencl {
namespace {

std::atomic<bool> are_drivers_gone = false;
std::atomic<bool> are_compilers_gone = false;

struct registry {
  std::mutex mutex;
  std::vector<native_context*> contexts;
  pid_t process = getpid();
};

registry& the_registry() {
  static registry& instance = *new registry;
  return instance;
}

void finish_all_work() {
  registry& all = the_registry();
  if (getpid() != all.process) return;  // a forked child has none of the drivers' threads
  const std::scoped_lock lock(all.mutex);
  for (native_context* context : all.contexts) context->wait_for_all_queues();
}

// The exiting thread's objects go before all static ones, even those that a driver makes later.
struct main_thread_guard {
  ~main_thread_guard() { finish_all_work(); }
};

}  // namespace

void note_driver_start() {
  std::atexit([] { are_drivers_gone.store(true); });
  // A child has none of the drivers' threads.
  [[maybe_unused]] static const auto* const forked = new fork_hook([] { are_drivers_gone = true; });
}

bool drivers_may_be_gone() { return are_drivers_gone.load(); }

void note_build() {
  std::atexit([] {
    if (!are_compilers_gone.exchange(true)) finish_all_work();
  });
  if (syscall(SYS_gettid) == getpid()) {
    thread_local const main_thread_guard guard;
  }
}

bool compilers_may_be_gone() { return are_compilers_gone.load() || drivers_may_be_gone(); }

void watch_context(native_context& context) {
  const std::scoped_lock lock(the_registry().mutex);
  the_registry().contexts.push_back(&context);
}

void forget_context(native_context& context) {
  const std::scoped_lock lock(the_registry().mutex);
  std::erase(the_registry().contexts, &context);
}

}  // namespace spoke::opencl
