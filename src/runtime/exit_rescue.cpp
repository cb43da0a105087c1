#include "runtime/exit_rescue.hpp"

#include <mutex>
#include <unordered_set>
#include <vector>

#include "runtime/errors.hpp"
#include "runtime/storage.hpp"
#include "support/fork.hpp"
#include "support/shutdown.hpp"

namespace spoke::runtime {
namespace {

struct registry {
  fork_safe_mutex mutex;
  std::unordered_set<storage*> members;
  fork_hook forked{[this] { members.clear(); }};  // a child cannot use the drivers
};

void rescue_all();

// Made after the drivers have started, so that the rescue comes before they shut down.
registry& the_registry() {
  static registry& instance = *[] {
    at_shutdown(shutdown_step::rescue_buffers, rescue_all);
    return new registry;
  }();
  return instance;
}

std::vector<ref<storage>> living_members() {
  std::vector<ref<storage>> found;
  const std::scoped_lock lock(the_registry().mutex);
  for (storage* each : the_registry().members)
    if (retain_if_alive(*each)) found.push_back(ref<storage>::adopt(each));
  return found;
}

// Only starts the copies: a live host accessor may hold them back for ever.
void rescue_all() {
  for (const ref<storage>& each : living_members()) {
    try {
      graph edit;
      each->bring_to_host(edit);
    } catch (...) {
      print_failure("a buffer's contents could not be saved at exit", std::current_exception());
    }
  }
  for (const ref<lane>& each : lane::all_of(nullptr)) each->wait_for_device();
}

}  // namespace

void rescue_at_exit(storage& memory) {
  const std::scoped_lock lock(the_registry().mutex);
  the_registry().members.insert(&memory);
}

void cancel_rescue(storage& memory) {
  const std::scoped_lock lock(the_registry().mutex);
  the_registry().members.erase(&memory);
}

}  // namespace spoke::runtime
