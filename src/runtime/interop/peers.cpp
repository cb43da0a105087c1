#include "runtime/interop/peers.hpp"

#include <mutex>
#include <set>
#include <utility>

#include <sycl/abi/interop.hpp>

#include "runtime/errors.hpp"
#include "runtime/forked_child.hpp"
#include "support/fork.hpp"

namespace spoke::runtime {
namespace {

struct registry {
  fork_safe_mutex mutex;
  std::set<std::pair<const abi::device*, const abi::device*>> enabled;
};

registry& the_registry() {
  static registry& instance = *new registry;
  return instance;
}

void require_one_platform(const abi::device& user, const abi::device& peer) {
  if (&user.owner != &peer.owner)
    fail(error_kind::invalid,
         "'{}' and '{}' belong to different platforms, so they cannot be peers. Copy between them "
         "through host memory or a buffer.",
         user.info.name, peer.info.name);
}

void set_access(abi::device& user, abi::device& peer, bool enabled) {
  if (&user == &peer) return;
  require_one_platform(user, peer);
  require_driver(user.owner);
  if (enabled && !user.native.support_for_peer(peer.native).access)
    fail(error_kind::feature_not_supported,
         "'{}' cannot access the memory of '{}'. Ask ext_oneapi_can_access_peer first; copies work "
         "without it.",
         user.info.name, peer.info.name);
  registry& all = the_registry();
  const std::lock_guard lock(all.mutex);
  if (all.enabled.contains({&user, &peer}) == enabled)
    fail(error_kind::invalid, "the access of '{}' to the memory of '{}' is {}.", user.info.name,
         peer.info.name, enabled ? "already enabled" : "not enabled");
  user.native.set_peer_access(peer.native, enabled);
  if (enabled)
    all.enabled.emplace(&user, &peer);
  else
    all.enabled.erase({&user, &peer});
}

}  // namespace

bool has_peer_access(const abi::device& user, const abi::device& peer) {
  const std::lock_guard lock(the_registry().mutex);
  return the_registry().enabled.contains({&user, &peer});
}

}  // namespace spoke::runtime

namespace spoke::abi {

bool can_access_peer(device* user, device* peer, bool with_atomics) {
  if (user == peer) return true;
  return runtime::at_boundary([&] {
    if (&user->owner != &peer->owner) return false;
    const auto link = user->native.support_for_peer(peer->native);
    return link.access && (link.atomics || !with_atomics);
  });
}

void set_peer_access(device* user, device* peer, bool enabled) {
  runtime::at_boundary([&] { runtime::set_access(*user, *peer, enabled); });
}

}  // namespace spoke::abi
