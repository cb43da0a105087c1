// The queue that the user holds, for the rest of the runtime.
#pragma once

#include "runtime/lane.hpp"

namespace spoke::runtime {

abi::object* queue_over(ref<lane> work, const abi::properties& values);
lane& lane_of(abi::object* queue);

}  // namespace spoke::runtime
