#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/jit/common_steps.hpp"
#include "compiler/jit/pass_runner.hpp"

namespace spoke {

void normalize_control_flow(kernel_module& kernel) {
  llvm::Function& item = *kernel.entry;
  run_llvm_passes(kernel, "function(lower-switch)");
  llvm::BasicBlock* exit = llvm::BasicBlock::Create(item.getContext(), "exit", &item);
  for (llvm::BasicBlock& block : item) {
    if (&block == exit) continue;
    llvm::ConstantFoldTerminator(&block);
    if (block.getTerminator()->getNumSuccessors() != 0) continue;
    block.getTerminator()->eraseFromParent();
    llvm::IRBuilder<>(&block).CreateBr(exit);
  }
  llvm::IRBuilder<>(exit).CreateRetVoid();
  llvm::EliminateUnreachableBlocks(item);
  run_llvm_passes(kernel, "function(fix-irreducible,loop-simplify,lcssa)");
}

}  // namespace spoke
