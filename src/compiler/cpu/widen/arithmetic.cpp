#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/passes.hpp"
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

  const auto by_doubles = [&] {
    llvm::Value* by = builder.shapes.of(divisor).is_uniform() ? builder.base_of(divisor) : right;
    llvm::Value* quotient = divide_as_doubles(builder, left, by, is_signed);
    if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
    return builder.CreateSub(left, builder.CreateMul(quotient, right));
  };
  const llvm::KnownBits dividend =
      llvm::computeKnownBits(original.getOperand(0), original.getDataLayout());
  if ((is_signed ? dividend.countMaxSignificantBits() : dividend.countMaxActiveBits()) <= 32)
    return by_doubles();

  // Most 64-bit dividends are indices, and small.
  llvm::Value* is_large = builder.CreateLogicalAnd(
      builder.mask, builder.CreateIsNotNull(builder.CreateLShr(builder.CreateFreeze(left), 31)));
  return builder.usually(builder.CreateIsNull(builder.mask_bits(is_large)), by_doubles, [&] {
    llvm::Value* one = llvm::ConstantInt::get(right->getType(), 1);  // an idle lane must not trap
    return builder.CreateBinOp(opcode, left, builder.CreateSelect(builder.mask, right, one));
  });
}

// AVX-512's estimate has 14 good bits, and each step here triples or doubles them. That is several
// times faster than a root and a division.
widened reciprocal_root(vector_builder& builder, Instruction& original) {
  namespace match = llvm::PatternMatch;
  llvm::Value* operand = nullptr;
  if (!match::match(&original,
                    match::m_FDiv(match::m_FPOne(), match::m_Sqrt(match::m_Value(operand)))) ||
      llvm::cast<llvm::FPMathOperator>(original).getFPAccuracy() < rsqrt_ulps)
    return std::nullopt;
  const bool is_float = original.getType()->isFloatTy();
  const unsigned lanes = is_float ? 16 : 8;
  if (native_width(builder.target) < 16 || builder.width < lanes) return std::nullopt;

  llvm::Value* x = builder.wide_of(operand);
  llvm::Value* estimate = builder.by_registers(lanes, {x}, [&](llvm::ArrayRef<llvm::Value*> part) {
    return builder.CreateIntrinsic(
        is_float ? llvm::Intrinsic::x86_avx512_rsqrt14_ps_512
                 : llvm::Intrinsic::x86_avx512_rsqrt14_pd_512,
        {part[0], part[0], builder.getInt(llvm::APInt::getAllOnes(lanes))});
  });
  const auto constant = [&](double value) { return llvm::ConstantFP::get(x->getType(), value); };
  const auto error_of = [&](llvm::Value* y) {
    return builder.CreateFMA(builder.CreateFNeg(builder.CreateFMul(x, y)), y, constant(1));
  };
  llvm::Value* y = estimate;
  if (!is_float) {
    llvm::Value* error = error_of(y);
    y = builder.CreateFMA(builder.CreateFMul(y, error),
                          builder.CreateFMA(error, constant(0.375), constant(0.5)), y);
  }
  y = builder.CreateFMA(builder.CreateFMul(y, constant(0.5)), error_of(y), y);
  // Zero and infinity turn into NaN on the way, and their estimates are exact.
  return builder.CreateSelect(builder.CreateFCmpUNO(y, y), estimate, y);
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

  if (const widened root = reciprocal_root(builder, original)) return root;

  Instruction* copy = original.clone();
  copy->dropUnknownNonDebugMetadata();
  copy->mutateType(builder.wide_type(original.getType()));
  for (const llvm::Use& use : original.operands())
    copy->setOperand(use.getOperandNo(), operand_for(builder, use));
  return builder.Insert(copy);
}

}  // namespace spoke::cpu
