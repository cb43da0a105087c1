// A host task that takes an interop_handle.
#pragma once

#include <span>

#include "runtime/accessor.hpp"

namespace spoke::runtime {

// Makes `node` run `task`. Accessors for the device get their buffer's contents there. If the
// task `only_enqueues`, `node` is a device command, and nothing waits on the host.
void plan_interop_task(graph& edit, command& node, std::span<accessor* const> accessors,
                       abi::list<abi::event> after, user_function task, bool only_enqueues);

}  // namespace spoke::runtime
