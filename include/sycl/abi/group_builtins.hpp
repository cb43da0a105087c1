// The built-ins that the compiler resolves before any target sees a kernel. As with builtins.hpp,
// their names and signatures are part of the image format, and only kernels may call them.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __clang__
#define SPOKE_STAYS_IN_PLACE [[clang::convergent, clang::nomerge]]
#else
#define SPOKE_STAYS_IN_PLACE
#endif

namespace spoke::abi {

inline constexpr std::size_t item_memory_bytes = 128;

// Kernels may name a variable that has this as a member, for the sake of its address alone.
struct group_static_mark {
  char unused;
};

}  // namespace spoke::abi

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

// Local memory of a constant size. The first has a block for each call in the source, where a
// function that is always inlined counts as written out. The second has one for each object.
SPOKE_STAYS_IN_PLACE void* __spoke_group_variable(std::size_t bytes, std::size_t alignment);
void* __spoke_group_static(const void* object, std::size_t bytes, std::size_t alignment);

// A shuffle and a barrier that only the members of the sub-group with a bit in `lanes` reach.
SPOKE_STAYS_IN_PLACE std::uint32_t __spoke_shuffle_among(std::uint64_t lanes, std::uint32_t value,
                                                         std::uint32_t source_lane);
SPOKE_STAYS_IN_PLACE void __spoke_barrier_among(std::uint64_t lanes);

}  // extern "C"

#undef SPOKE_STAYS_IN_PLACE
