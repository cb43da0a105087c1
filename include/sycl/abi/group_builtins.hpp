// The built-ins that the compiler resolves before any target sees a kernel. As with builtins.hpp,
// their names and signatures are part of the image format, and only kernels may call them.
#pragma once

#include <cstddef>

#ifdef __clang__
#define SPOKE_STAYS_IN_PLACE [[clang::convergent, clang::nomerge]]
#else
#define SPOKE_STAYS_IN_PLACE
#endif

namespace spoke::abi {
inline constexpr std::size_t item_memory_bytes = 128;
}

extern "C" {

// A hierarchical kernel is an nd_range kernel that starts with `group_scope`. Its code runs once
// for each work-group, which shares its variables, except between `begin_items` and `end_items`.
// Every work-item runs that, and reaches the group's variables through `function` alone. Nested
// pairs, and pairs in other kernels, do nothing.
void __spoke_group_scope() noexcept;
SPOKE_STAYS_IN_PLACE void __spoke_begin_items(const void* function) noexcept;
SPOKE_STAYS_IN_PLACE void __spoke_end_items(const void* function) noexcept;

// Between such a pair: the local id, and the work-item's own twin of a variable of the group.
std::size_t __spoke_item_id(int axis) noexcept;
void* __spoke_item_twin(void* variable) noexcept;
bool __spoke_has_item_twins() noexcept;  // whether the kernel asks for one anywhere

// `recall` gives what the work-item last put in a slot, or `otherwise` if the kernel has no
// `remember` for that slot. A slot is a constant.
void __spoke_remember(int slot, std::size_t value) noexcept;
std::size_t __spoke_recall(int slot, std::size_t otherwise) noexcept;

// Returns its argument, which must be 0 unless the launch is an `offset_nd_range`.
std::size_t __spoke_offset(std::size_t offset) noexcept;

// A block of `item_memory_bytes` that is the work-item's own, and zero when it starts.
void* __spoke_item_memory() noexcept;

}  // extern "C"

#undef SPOKE_STAYS_IN_PLACE
