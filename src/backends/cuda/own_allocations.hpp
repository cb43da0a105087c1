// The memory that any of Spoke's contexts has allocated, to tell it from another runtime's.
// Thread-safe.
#pragma once

#include <cstddef>

namespace spoke::cuda {

// The driver has `gap` more bytes there, which are not the user's.
void note_own_allocation(const void* first, std::size_t bytes, std::size_t gap);
void forget_own_allocation(const void* first) noexcept;
bool is_own_allocation(const void* pointer);

// 0 for another runtime's allocation.
std::size_t gap_of_allocation(const void* first);

}  // namespace spoke::cuda
