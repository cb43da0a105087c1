#include "backends/cpu/fork_hook.hpp"

#include <pthread.h>

#include <mutex>
#include <utility>

namespace spoke::cpu {
namespace {

struct registry {
  std::mutex mutex;
  std::list<std::function<void()>> functions;
};

registry& hooks() {
  static registry* const instance = [] {
    pthread_atfork([] { hooks().mutex.lock(); }, [] { hooks().mutex.unlock(); },
                   [] {
                     for (const std::function<void()>& function : hooks().functions) function();
                     hooks().mutex.unlock();
                   });
    return new registry;
  }();
  return *instance;
}

}  // namespace

fork_hook::fork_hook(std::function<void()> in_child) {
  const std::lock_guard lock(hooks().mutex);
  entry_ = hooks().functions.insert(hooks().functions.end(), std::move(in_child));
}

fork_hook::~fork_hook() {
  const std::lock_guard lock(hooks().mutex);
  hooks().functions.erase(entry_);
}

}  // namespace spoke::cpu
