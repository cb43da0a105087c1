#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/jit/passes.hpp"

namespace spoke {
namespace {

bool holds_struct(const llvm::Type* type) {
  while (type->isArrayTy()) type = type->getArrayElementType();
  return type->isStructTy();
}

}  // namespace

void index_by_bytes(kernel_module& kernel) {
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(kernel.entry))) {
    auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
    if (address == nullptr || !holds_struct(address->getSourceElementType())) continue;
    llvm::IRBuilder<> builder(address);
    llvm::Value* offset = llvm::emitGEPOffset(&builder, kernel.module->getDataLayout(), address);
    address->replaceAllUsesWith(
        builder.CreatePtrAdd(address->getPointerOperand(), offset, "", address->getNoWrapFlags()));
    address->eraseFromParent();
  }
}

}  // namespace spoke
