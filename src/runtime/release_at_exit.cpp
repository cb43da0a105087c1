#include "runtime/release_at_exit.hpp"

#include "runtime/context.hpp"
#include "runtime/inventory.hpp"
#include "support/shutdown.hpp"

namespace spoke::runtime {
namespace {

bool counts_leaks(const abi::platform& owner) {
  return owner.native->info().backend == backend::api::level_zero;
}

void release_unused_contexts() {
  for (abi::platform* owner : the_inventory().platforms()) {
    ref<abi::object> last;
    const std::lock_guard lock(owner->mutex);
    if (!counts_leaks(*owner) || owner->default_context == nullptr) continue;
    auto& shared = as<context>(owner->default_context);
    if (shared.references == 1 && shared.usm().is_empty())
      last = ref<abi::object>::adopt(std::exchange(owner->default_context, nullptr));
  }
}

}  // namespace

void release_default_context_at_exit(abi::platform& owner) {
  if (counts_leaks(owner)) at_shutdown(shutdown_step::release_contexts, release_unused_contexts);
}

}  // namespace spoke::runtime
