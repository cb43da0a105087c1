// Cuts an item function at its barriers, so that each region can be entered afresh.
#pragma once

#include <vector>

#include "compiler/cpu/item_function.hpp"

namespace spoke::cpu {

struct barrier_regions {
  // Where each barrier was: the start of a block that one unconditional branch leads to.
  // Sub-group barriers come first.
  std::vector<llvm::BasicBlock*> resumptions;

  // True if all vectors are known to reach the same barriers.
  bool in_lockstep = true;

  // What crosses a barrier and is the same for all vectors. Each must find these as the last
  // region left them.
  std::vector<llvm::AllocaInst*> shared_variables;

  // What else crosses one is in a record for each vector. Out of lockstep, a record starts with
  // an i32 for the scheduler.
  std::uint64_t records_offset = 0;
  std::uint64_t record_bytes = 0;

  llvm::Value* record_of(llvm::IRBuilderBase& builder, llvm::Value* workspace,
                         llvm::Value* vector) const;
};

// Needs:  normalized control flow, which keeps the stores to records out of inner loops.
// Leaves: no barriers, and no register whose value is needed beyond one.
barrier_regions split_at_barriers(kernel_module& kernel);

}  // namespace spoke::cpu
