// Host memory laid out for kernels: the CPU device's allocations, and buffers' host copies.
#pragma once

#include <cstddef>

namespace spoke {

// Null if memory is short. `alignment` is a power of two.
void* allocate_host_memory(std::size_t bytes, std::size_t alignment);

// `bytes` is what was asked for.
void release_host_memory(void* memory, std::size_t bytes) noexcept;

}  // namespace spoke
