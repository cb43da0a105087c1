#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>

#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"

namespace spoke::spirv {
namespace {

constexpr int max_depth = 8;

// The sums and products that LLVM would do in 64 bits in any case.
bool is_made_of_wide_values(const llvm::Value& value, int depth = 0) {
  if (llvm::isa<llvm::ConstantInt>(value)) return true;
  if (const auto* narrowed = llvm::dyn_cast<llvm::TruncInst>(&value))
    return narrowed->getSrcTy()->isIntegerTy(64);
  const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&value);
  if (operation == nullptr || depth == max_depth || !operation->hasOneUse() ||
      !llvm::is_contained({llvm::Instruction::Add, llvm::Instruction::Sub, llvm::Instruction::Mul},
                          operation->getOpcode()))
    return false;
  return operation->hasNoSignedWrap() &&
         is_made_of_wide_values(*operation->getOperand(0), depth + 1) &&
         is_made_of_wide_values(*operation->getOperand(1), depth + 1);
}

llvm::Value* widened(llvm::IRBuilder<>& builder, llvm::Value* value) {
  if (auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(value)) {
    llvm::Value* left = widened(builder, operation->getOperand(0));
    llvm::Value* right = widened(builder, operation->getOperand(1));
    llvm::Value* result = builder.CreateBinOp(operation->getOpcode(), left, right);
    if (auto* made = llvm::dyn_cast<llvm::Instruction>(result)) made->setHasNoSignedWrap();
    return result;
  }
  if (auto* narrowed = llvm::dyn_cast<llvm::TruncInst>(value);
      narrowed &&
      llvm::ComputeMaxSignificantBits(narrowed->getOperand(0), narrowed->getDataLayout()) <= 32)
    return narrowed->getOperand(0);
  return builder.CreateSExt(value, builder.getInt64Ty());
}

}  // namespace

void widen_indices(kernel_module& kernel) {
  for (llvm::Instruction* index : instructions_of(*kernel.entry)) {
    if (!llvm::isa<llvm::SExtInst>(index) || !index->getType()->isIntegerTy(64)) continue;
    llvm::Value* narrow = index->getOperand(0);
    if (!narrow->getType()->isIntegerTy(32) || !llvm::isa<llvm::BinaryOperator>(narrow) ||
        !is_made_of_wide_values(*narrow))
      continue;
    llvm::IRBuilder<> builder(index);
    replace(*index, widened(builder, narrow));
  }
}

}  // namespace spoke::spirv
