// What a lane needs once the user has its stream or its events.
#pragma once

#include <map>
#include <mutex>

#include "runtime/interop/backends.hpp"
#include "runtime/lane.hpp"

namespace spoke::runtime {

// Thread-safe.
struct lane::sharing {
  std::mutex mutex;
  std::map<ticket, std::unique_ptr<backend::native_event>> events;
  ref<lane> helper;
};

}  // namespace spoke::runtime
