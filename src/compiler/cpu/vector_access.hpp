// A load or store of a whole vector, with or without a mask.
#pragma once

#include <vector>

#include <llvm/IR/IRBuilder.h>

namespace spoke::cpu {

struct vector_access {
  llvm::Instruction* instruction;
  llvm::FixedVectorType* type;
  llvm::Value* address;
  llvm::Align alignment;
  llvm::Value* stored;  // null for a load
  llvm::Value* mask;    // null for none

  std::uint64_t bytes() const { return instruction->getDataLayout().getTypeStoreSize(type); }

  llvm::Value* has_all_lanes(llvm::IRBuilderBase& builder) const;

  // Puts an access without a mask in this one's place whenever `condition` holds, and returns it.
  llvm::Instruction* unmask_if(llvm::Value* condition) const;
};

std::vector<vector_access> vector_accesses(llvm::Function& function);

// The lanes of a vector of addresses, by way of `buffer`. Extracting them would take the port that
// insertions and shuffles need.
llvm::SmallVector<llvm::Value*> split_addresses(llvm::IRBuilderBase& builder,
                                                llvm::Value* addresses, llvm::AllocaInst& buffer);

// Into the first-level cache. Any address is harmless.
void prefetch(llvm::IRBuilderBase& builder, llvm::Value* address, bool for_writing = false);

}  // namespace spoke::cpu
