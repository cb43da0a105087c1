#include <map>

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/group_builtins.hpp"
#include "compiler/jit/group_steps.hpp"
#include "compiler/jit/pass_runner.hpp"
#include "support/error.hpp"

namespace spoke {
namespace {

std::uint64_t slot_of(const llvm::CallInst& call) {
  const auto* slot = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
  if (slot == nullptr)
    fail(error_kind::build, "argument 1 of {} must be a constant",
         call.getCalledFunction()->getName().str());
  return slot->getZExtValue();
}

void replace(llvm::CallInst& call, llvm::Value* value) {
  call.replaceAllUsesWith(value);
  call.eraseFromParent();
}

}  // namespace

void resolve_places(kernel_module& kernel) {
  llvm::Function& entry = *kernel.entry;
  llvm::IRBuilder<> builder(entry.getContext());
  for (llvm::CallInst* call : calls_to(group_builtin::offset, entry))
    replace(*call,
            kernel.request.variant.small_indices ? builder.getInt64(0) : call->getArgOperand(0));

  const auto recalls = calls_to(group_builtin::recall, entry);
  std::map<std::uint64_t, llvm::AllocaInst*> variables;
  for (llvm::CallInst* call : calls_to(group_builtin::remember, entry)) {
    if (!recalls.empty()) {
      llvm::AllocaInst*& variable = variables[slot_of(*call)];
      builder.SetInsertPoint(entry.getEntryBlock().begin());
      if (variable == nullptr) variable = builder.CreateAlloca(builder.getInt64Ty());
      builder.SetInsertPoint(call);
      builder.CreateStore(call->getArgOperand(1), variable);
    }
    call->eraseFromParent();
  }
  for (llvm::CallInst* call : recalls) {
    builder.SetInsertPoint(call);
    const auto found = variables.find(slot_of(*call));
    replace(*call, found == variables.end() ? call->getArgOperand(1)
                                            : builder.CreateLoad(call->getType(), found->second));
  }
  if (!variables.empty()) run_llvm_passes(kernel, "function(sroa)");
}

}  // namespace spoke
