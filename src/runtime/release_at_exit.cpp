#include "runtime/release_at_exit.hpp"

#include <cxxabi.h>
#include <unistd.h>

#include "runtime/context.hpp"
#include "runtime/host_threads.hpp"

namespace spoke::runtime {
namespace {

const pid_t process = getpid();

void release_if_unused(void* platform) {
  if (getpid() != process) return;  // a forked child has none of the threads
  finish_host_jobs();
  auto& owner = *static_cast<abi::platform*>(platform);
  ref<abi::object> last;
  const std::lock_guard lock(owner.mutex);
  auto& shared = as<context>(owner.default_context);
  if (shared.references == 1 && shared.usm().is_empty())
    last = ref<abi::object>::adopt(std::exchange(owner.default_context, nullptr));
}

}  // namespace

void release_default_context_at_exit(abi::platform& owner) {
  if (owner.native->info().backend == backend::api::level_zero)
    __cxxabiv1::__cxa_atexit(release_if_unused, &owner, nullptr);
}

}  // namespace spoke::runtime
