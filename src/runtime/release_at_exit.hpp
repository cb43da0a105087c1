#pragma once

#include "runtime/discovery.hpp"

namespace spoke::runtime {

// Call it once the platform has a default context. Level Zero's validation layer counts what is
// left at exit as leaks, so that context is destroyed then, unless the program may still use it.
void release_default_context_at_exit(abi::platform& owner);

}  // namespace spoke::runtime
