#include "compiler/jit/pinned_loads.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace spoke {
namespace {

template <typename Action>
void around_instcombine(llvm::StringRef pass, const llvm::Any& unit, llvm::Intrinsic::ID wanted,
                        Action action) {
  const auto* function = llvm::any_cast<const llvm::Function*>(&unit);
  if (pass != "InstCombinePass" || function == nullptr) return;
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(const_cast<llvm::Function*>(*function))))
    if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        call != nullptr && call->getIntrinsicID() == wanted)
      action(*call);
}

}  // namespace

void pin_masked_loads(llvm::PassInstrumentationCallbacks& callbacks) {
  callbacks.registerBeforeNonSkippedPassCallback([](llvm::StringRef pass, const llvm::Any& unit) {
    around_instcombine(pass, unit, llvm::Intrinsic::masked_load, [](llvm::CallInst& load) {
      llvm::IRBuilder<> builder(load.getNextNode());
      if (!llvm::isa<llvm::Constant>(load.getArgOperand(1)))
        builder.CreateIntrinsic(builder.getVoidTy(), llvm::Intrinsic::fake_use, {&load});
    });
  });
  callbacks.registerAfterPassCallback(
      [](llvm::StringRef pass, const llvm::Any& unit, const llvm::PreservedAnalyses&) {
        around_instcombine(pass, unit, llvm::Intrinsic::fake_use,
                           [](llvm::CallInst& use) { use.eraseFromParent(); });
      });
}

}  // namespace spoke
