#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/nvptx/passes.hpp"

namespace spoke::nvptx {

void branch_back_when_true(kernel_module& kernel) {
  const llvm::DominatorTree dominators(*kernel.entry);
  const llvm::LoopInfo loops(dominators);
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    llvm::BasicBlock* latch = loop->getLoopLatch();
    auto* branch = latch ? llvm::dyn_cast<llvm::BranchInst>(latch->getTerminator()) : nullptr;
    if (branch && branch->isConditional() && branch->getSuccessor(1) == loop->getHeader()) {
      llvm::IRBuilder<> builder(branch);
      llvm::InvertBranch(branch, builder);
    }
  }
}

}  // namespace spoke::nvptx
