// The user may destroy a native handle, or the pool or context of one, once its work has finished
// and its SYCL objects are gone. So no host thread may be the last to hold such an object.
#pragma once

#include <atomic>

#include "runtime/host_threads.hpp"

namespace spoke::runtime {

inline std::atomic<bool> has_adopted_handles{false};

// For the end of a wait, and of an object that the user holds.
inline void leave_handles_to_user() {
  if (has_adopted_handles.load(std::memory_order_relaxed)) finish_brief_jobs();
}

}  // namespace spoke::runtime
