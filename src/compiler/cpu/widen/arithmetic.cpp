#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/cpu/widen/vector_builder.hpp"

namespace spoke::cpu {
namespace {

using llvm::Instruction;

// x86 has no vector integer division. For a below 2^32, (a + 1/2) / b is at least 1/(2b) from any
// integer, which is far more than the error of multiplying by a rounded reciprocal.
llvm::Value* divide_as_doubles(vector_builder& builder, llvm::Value* dividend, llvm::Value* divisor,
                               bool is_signed) {
  llvm::Type* integers = builder.wide_type(builder.getInt32Ty());
  const auto to_double = [&](llvm::Value* value) {
    llvm::Type* type = value->getType()->getWithNewType(builder.getDoubleTy());
    return is_signed ? builder.CreateSIToFP(value, type) : builder.CreateUIToFP(value, type);
  };
  llvm::Value* denominator = to_double(divisor);
  llvm::Value* reciprocal =
      builder.CreateFDiv(llvm::ConstantFP::get(denominator->getType(), 1.0), denominator);
  if (!reciprocal->getType()->isVectorTy()) reciprocal = builder.splat(reciprocal);
  llvm::Value* numerator = to_double(builder.CreateIntCast(dividend, integers, is_signed));
  llvm::Value* half = llvm::ConstantFP::get(numerator->getType(), 0.5);
  if (is_signed) half = builder.CreateCopySign(half, numerator);
  llvm::Value* quotient = builder.CreateFMul(builder.CreateFAdd(numerator, half), reciprocal);
  return builder.CreateIntCast(is_signed ? builder.CreateFPToSI(quotient, integers)
                                         : builder.CreateFPToUI(quotient, integers),
                               dividend->getType(), is_signed);
}

llvm::Value* divide(vector_builder& builder, llvm::BinaryOperator& original) {
  const Instruction::BinaryOps opcode = original.getOpcode();
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  llvm::Value* divisor = original.getOperand(1);
  llvm::Value* left = builder.wide_of(original.getOperand(0));
  llvm::Value* right = builder.wide_of(divisor);
  if (llvm::isa<llvm::ConstantInt>(divisor)) return builder.CreateBinOp(opcode, left, right);

  const llvm::KnownBits dividend =
      llvm::computeKnownBits(original.getOperand(0), original.getDataLayout());
  if ((is_signed ? dividend.countMaxSignificantBits() : dividend.countMaxActiveBits()) > 32) {
    // An idle lane must not trap.
    llvm::Value* one = llvm::ConstantInt::get(right->getType(), 1);
    return builder.CreateBinOp(opcode, left, builder.CreateSelect(builder.mask, right, one));
  }
  llvm::Value* quotient = divide_as_doubles(
      builder, left, builder.shapes.of(divisor).is_uniform() ? builder.base_of(divisor) : right,
      is_signed);
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
  return builder.CreateSub(left, builder.CreateMul(quotient, right));
}

// An address may keep its uniform parts scalar, and a select its condition.
llvm::Value* operand_for(vector_builder& builder, const llvm::Use& use) {
  const bool may_stay_scalar =
      llvm::isa<llvm::GetElementPtrInst>(use.getUser()) ||
      (llvm::isa<llvm::SelectInst>(use.getUser()) && use.getOperandNo() == 0);
  return may_stay_scalar && builder.shapes.of(use).is_uniform() ? builder.base_of(use)
                                                                : builder.wide_of(use);
}

}  // namespace

widened widen_arithmetic(vector_builder& builder, Instruction& original) {
  const auto has_vector_form = [&](const llvm::Value* value) {
    return llvm::VectorType::isValidElementType(value->getType());
  };
  if (!llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::CmpInst,
                 llvm::SelectInst, llvm::FreezeInst, llvm::GetElementPtrInst>(original) ||
      !has_vector_form(&original) || !llvm::all_of(original.operands(), has_vector_form))
    return std::nullopt;
  if (original.isIntDivRem()) return divide(builder, llvm::cast<llvm::BinaryOperator>(original));

  Instruction* copy = original.clone();
  copy->dropUnknownNonDebugMetadata();
  copy->mutateType(builder.wide_type(original.getType()));
  for (const llvm::Use& use : original.operands())
    copy->setOperand(use.getOperandNo(), operand_for(builder, use));
  return builder.Insert(copy);
}

}  // namespace spoke::cpu
