// The CPU device's allocations.
#pragma once

#include <cstddef>

namespace spoke::cpu {

// Null if memory is short. `alignment` is a power of two.
void* allocate_memory(std::size_t bytes, std::size_t alignment);

// `bytes` is what was asked for.
void release_memory(void* memory, std::size_t bytes) noexcept;

}  // namespace spoke::cpu
