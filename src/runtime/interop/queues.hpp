#pragma once

#include "runtime/interop/backends.hpp"

namespace spoke::runtime {

// `target` is null if the user named no device.
abi::object* adopt_queue(const abi::foreign& passed, context& owner, abi::device* target,
                         user_function on_errors, abi::properties values);

}  // namespace spoke::runtime
