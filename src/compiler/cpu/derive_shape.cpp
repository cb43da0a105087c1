// What each instruction does to strides.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/cpu/shape_analysis.hpp"

namespace spoke::cpu {
namespace {

using llvm::Instruction;

class derivation {
 public:
  derivation(const Instruction& instruction, unsigned width,
             llvm::function_ref<shape(const llvm::Value*)> shape_of)
      : instruction_(instruction), width_(width), shape_of_(shape_of) {}

  // Every operand has a stride, and not all are uniform.
  shape result() const {
    const auto* constant = instruction_.getNumOperands() == 2
                               ? llvm::dyn_cast<llvm::ConstantInt>(instruction_.getOperand(1))
                               : nullptr;
    switch (instruction_.getOpcode()) {
      case Instruction::Or:
        if (!llvm::cast<llvm::PossiblyDisjointInst>(instruction_).isDisjoint()) break;
        [[fallthrough]];
      case Instruction::Add:
        return strided(stride(0) + stride(1), std::min(zeros(0), zeros(1)));
      case Instruction::Sub:
        return strided(stride(0) - stride(1), std::min(zeros(0), zeros(1)));
      case Instruction::Mul:
        if (constant == nullptr) break;
        return strided(stride(0) * constant->getZExtValue(), zeros(0) + zeros(1));
      case Instruction::Shl:
        if (constant == nullptr || constant->getZExtValue() >= 64) break;
        return strided(stride(0) << constant->getZExtValue(), zeros(0) + constant->getZExtValue());
      case Instruction::Xor:
        if (constant == nullptr || !constant->isMinusOne()) break;
        return strided(-stride(0), 0);
      case Instruction::IntToPtr:
        if (bits_of(instruction_.getOperand(0)) != 64) break;
        [[fallthrough]];
      case Instruction::Trunc:
      case Instruction::PtrToInt:
      case Instruction::Freeze:
        return strided(stride(0), zeros(0));
      case Instruction::GetElementPtr:
        return of_address();
      case Instruction::Select:
        if (stride(0) != 0 || stride(1) != stride(2)) break;
        return strided(stride(1), std::min(zeros(1), zeros(2)));
      default:
        return of_aligned_run(constant);
    }
    return shape::varying();
  }

  static unsigned bits_of(const llvm::Value* value) {
    const llvm::Type* type = value->getType();
    return type->isPointerTy() ? 64 : type->isIntegerTy() ? type->getIntegerBitWidth() : 0;
  }

 private:
  std::uint64_t stride(unsigned operand) const {
    return shape_of_(instruction_.getOperand(operand)).stride.value_or(0);
  }

  unsigned zeros(unsigned operand) const {
    const llvm::Value* value = instruction_.getOperand(operand);
    const shape known = shape_of_(value);
    if (!known.is_uniform()) return known.zero_bits;
    return llvm::computeKnownBits(value, instruction_.getDataLayout()).countMinTrailingZeros();
  }

  shape strided(std::uint64_t stride, unsigned zero_bits) const {
    const unsigned bits = bits_of(&instruction_);
    if (bits < 8) return shape::varying();
    const std::int64_t wrapped = llvm::SignExtend64(stride, bits);
    return wrapped == 0 ? shape::uniform() : shape{wrapped, std::min(zero_bits, bits)};
  }

  shape of_address() const {
    std::uint64_t total = stride(0);
    unsigned operand = 1;
    for (auto step = llvm::gep_type_begin(&instruction_); step != llvm::gep_type_end(&instruction_);
         ++step, ++operand) {
      if (stride(operand) == 0) continue;
      if (bits_of(step.getOperand()) != 64) return shape::varying();
      total += stride(operand) * step.getSequentialElementStride(instruction_.getDataLayout());
    }
    return strided(total, 0);
  }

  // Where the lanes differ only in bits that are zero in lane 0, nothing carries between them.
  shape of_aligned_run(const llvm::ConstantInt* constant) const {
    const std::uint64_t step = stride(0);
    if (step == 0 || step > (1U << 20U)) return shape::varying();
    const unsigned low_bits = llvm::bit_width(step * (width_ - 1));
    if (low_bits > zeros(0) || low_bits >= bits_of(instruction_.getOperand(0)))
      return shape::varying();
    switch (instruction_.getOpcode()) {
      case Instruction::ZExt:
      case Instruction::SExt:
        return strided(step, zeros(0));
      case Instruction::And:
        if (constant == nullptr) break;
        if (constant->getValue().countr_one() >= low_bits) return strided(step, zeros(0));
        return zeros(1) >= low_bits ? shape::uniform() : shape::varying();
      case Instruction::LShr:
      case Instruction::AShr:
        if (constant == nullptr || constant->getZExtValue() < low_bits) break;
        return shape::uniform();
      case Instruction::UDiv:
      case Instruction::URem:
        if (stride(1) != 0 || zeros(1) < low_bits) break;
        return instruction_.getOpcode() == Instruction::UDiv
                   ? shape::uniform()
                   : strided(step, std::min(zeros(0), zeros(1)));
      case Instruction::ICmp: {
        const auto& comparison = llvm::cast<llvm::ICmpInst>(instruction_);
        const auto predicate = comparison.getPredicate();
        if (stride(1) != 0) break;
        if (llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isGE(predicate))
          return zeros(1) >= low_bits ? shape::uniform() : shape::varying();
        if (comparison.isEquality() || constant == nullptr) break;
        return constant->getValue().countr_one() >= low_bits ? shape::uniform() : shape::varying();
      }
      default:
        break;
    }
    return shape::varying();
  }

  const Instruction& instruction_;
  unsigned width_;
  llvm::function_ref<shape(const llvm::Value*)> shape_of_;
};

}  // namespace

shape derive_shape(const Instruction& instruction, unsigned width,
                   llvm::function_ref<shape(const llvm::Value*)> shape_of) {
  bool is_uniform = true;
  for (const llvm::Value* operand : instruction.operands()) {
    const shape known = shape_of(operand);
    if (known.is_varying()) return shape::varying();
    is_uniform &= known.is_uniform();
  }
  if (is_uniform) return shape::uniform();
  const unsigned bits = derivation::bits_of(&instruction);
  if (bits == 0 || bits > 64) return shape::varying();
  return derivation(instruction, width, shape_of).result();
}

}  // namespace spoke::cpu
