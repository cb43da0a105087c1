// Memory through which the lowered collectives of one work-group talk.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/cpu/item_function.hpp"

namespace spoke::cpu {

// Stands for the item function's workspace parameter until `bind_ids` creates that.
inline constexpr llvm::StringLiteral workspace_placeholder = "spoke.cpu.workspace";

inline llvm::Value* reserve_group_memory(kernel_module& kernel, llvm::IRBuilderBase& builder,
                                         std::uint64_t bytes) {
  llvm::Value* workspace = builder.CreateCall(
      kernel.module->getOrInsertFunction(workspace_placeholder, builder.getPtrTy()));
  return builder.CreateInBoundsPtrAdd(
      workspace, builder.getInt64(reserve_workspace(kernel.properties, bytes)));
}

}  // namespace spoke::cpu
