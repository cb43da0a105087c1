// The steps of `prepare_kernel` that resolve the built-ins of <sycl/abi/group_builtins.hpp>.
#pragma once

#include <llvm/ADT/SetVector.h>

#include "compiler/jit/kernel_module.hpp"

namespace spoke {

// The address space of a work-group's local memory, in PTX and in SPIR-V.
inline constexpr unsigned group_space = 3;

// The metadata of a load that gives all work-items of a group the same value.
inline constexpr llvm::StringLiteral same_in_group_mark = "spoke.same_in_group";

// Needs:  `entry` alone.
// Leaves: plain values in place of `remember`, `recall` and `offset`. An offset is 0 in a variant
//         with small indices.
void resolve_places(kernel_module& kernel);

// The first half of lowering a hierarchical kernel. A variable of the group's scope goes to local
// memory, unless work-items only read it and it can live in registers.
// Needs:  `entry` alone.
// Leaves: those variables as globals in `group_space`, and no `item_id` or `item_twin`. Each
//         `begin_items` starts a block and each `end_items` ends one. No pair is inside another,
//         and other kernels have none.
void share_group_variables(kernel_module& kernel);

// The second half. The leader alone runs what has side effects in the group's scope, and tells the
// rest what it computed and where to go on. Every work-item runs the remainder:
//
//   a; items { b }; c;   =>   if (leader) a;  barrier;  b;  barrier;  if (leader) c;
//
// Needs:  shared variables; pure math.
// Leaves: an ordinary nd_range kernel. Sets `reserved_local_bytes`, for any kernel.
void run_group_scope_once(kernel_module& kernel);

using block_set = llvm::SmallSetVector<llvm::BasicBlock*, 16>;

// The blocks outside every pair, in a function whose pairs stand as `share_group_variables` leaves
// them.
block_set blocks_of_group_scope(llvm::Function& entry);

// Returns its generic address.
llvm::Constant* add_group_variable(llvm::Module& module, std::uint64_t bytes,
                                   llvm::Align alignment);

// Needs:  a kernel whose variables are each work-item's own.
// Leaves: one zeroed private array in place of `item_memory`.
void provide_item_memory(kernel_module& kernel);

// Needs:  `entry` alone.
// Leaves: PTX's instructions that name their lanes in place of `shuffle_among` and `barrier_among`.
//         Other targets run a sub-group in step, and get built-ins that work under a mask.
void lower_partial_groups(kernel_module& kernel);

}  // namespace spoke
