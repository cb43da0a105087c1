#include "compiler/cpu/step_estimate.hpp"

#include <cmath>

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>

namespace spoke::cpu {

using llvm::Instruction;

step_estimate::step_estimate(const flow_graph& graph,
                             llvm::function_ref<bool(const llvm::Value*)> is_id) {
  for (const llvm::Argument& argument : graph.blocks().front()->getParent()->args())
    steps_[&argument] = is_id(&argument) ? 1 : 0;
  for (const llvm::BasicBlock* block : graph.blocks())
    for (const Instruction& instruction : *block) {
      const double step = is_id(&instruction) ? 1 : derive(instruction);
      steps_[&instruction] = step;
    }
}

double step_estimate::derive(const Instruction& instruction) const {
  constexpr double unknown_factor = 1000;
  double step = 0;
  for (const llvm::Value* operand : instruction.operands()) step = std::max(step, of(operand));
  if (step == 0 || llvm::isa<llvm::CmpInst>(instruction)) return 0;
  if (instruction.mayReadFromMemory()) return unknown_factor;
  const auto* constant =
      llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
  const double factor = constant ? std::abs(constant->getValue().signedRoundToDouble()) : 0;
  if (instruction.getOpcode() == Instruction::Mul)
    return step * (constant ? factor : unknown_factor);
  if (constant != nullptr && llvm::isa<llvm::LShrOperator, llvm::AShrOperator>(instruction))
    return step / std::exp2(factor);
  if (instruction.getOpcode() == Instruction::Shl)
    return step * (constant ? std::exp2(factor) : unknown_factor);
  if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
    for (auto index = llvm::gep_type_begin(address); index != llvm::gep_type_end(address); ++index)
      if (index.isSequential())
        step = std::max(
            step, of(index.getOperand()) * static_cast<double>(index.getSequentialElementStride(
                                               instruction.getDataLayout())));
  return step;
}

}  // namespace spoke::cpu
