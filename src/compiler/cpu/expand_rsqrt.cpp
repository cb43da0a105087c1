#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/cpu/passes.hpp"
#include "compiler/ir/builtins.hpp"

namespace spoke::cpu {

void expand_rsqrt(kernel_module& kernel) {
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(kernel.entry))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    llvm::StringRef name = call ? call->getCalledOperand()->getName() : "";
    if (!name.consume_front(math_builtin_prefix) || !name.contains("rsqrt")) continue;
    llvm::IRBuilder<> builder(call);
    llvm::Value* root = builder.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, call->getArgOperand(0));
    call->replaceAllUsesWith(
        builder.CreateFDiv(llvm::ConstantFP::get(call->getType(), 1), root, "",
                           llvm::MDBuilder(call->getContext()).createFPMath(rsqrt_ulps)));
    call->eraseFromParent();
  }
}

}  // namespace spoke::cpu
