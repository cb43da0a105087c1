// The memory that any of Spoke's contexts has allocated, to tell it from another runtime's.
// Thread-safe.
#pragma once

#include <cstddef>

namespace spoke::cuda {

void note_own_allocation(const void* first, std::size_t bytes);
void forget_own_allocation(const void* first) noexcept;
bool is_own_allocation(const void* pointer);

}  // namespace spoke::cuda
