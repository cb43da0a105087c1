// One more built-in, under the rules of builtins.hpp.
#pragma once

#include <cstddef>

namespace spoke::abi {

inline constexpr std::size_t item_memory_bytes = 128;

}  // namespace spoke::abi

// A block that belongs to the calling work-item, in any kernel. It is zero when the item starts.
extern "C" void* __spoke_item_memory();
