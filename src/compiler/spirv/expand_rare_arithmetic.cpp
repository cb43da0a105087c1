#include <llvm/Transforms/Utils/IntegerDivision.h>

#include "compiler/jit/pass_runner.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"

namespace spoke::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;

bool is_wide(const llvm::Type* type) {
  return type->isIntegerTy() && type->getIntegerBitWidth() > 64;
}

Value* negated_if(llvm::IRBuilderBase& builder, Value* condition, Value* value) {
  return builder.CreateSelect(
      condition,
      value->getType()->isIntegerTy() ? builder.CreateNeg(value) : builder.CreateFNeg(value),
      value);
}

// The leading 64 bits, with the rest as a sticky bit, round as the whole does.
Value* wide_to_real(llvm::IRBuilderBase& builder, Value* x, llvm::Type* real, bool is_signed) {
  llvm::Type* wide = x->getType();
  Value* is_negative = is_signed ? builder.CreateIsNeg(x) : builder.getFalse();
  x = negated_if(builder, is_negative, x);
  Value* zeros = builder.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, x, builder.getFalse());
  Value* spare = llvm::ConstantInt::get(wide, wide->getIntegerBitWidth() - 64);
  Value* is_large = builder.CreateICmpULT(zeros, spare);
  Value* shift = builder.CreateSelect(is_large, builder.CreateSub(spare, zeros),
                                      llvm::Constant::getNullValue(wide));
  Value* leading = builder.CreateLShr(x, shift);
  Value* sticky = builder.CreateZExt(builder.CreateICmpNE(builder.CreateShl(leading, shift), x),
                                     builder.getInt64Ty());
  Value* rounded = builder.CreateUIToFP(
      builder.CreateOr(builder.CreateTrunc(leading, builder.getInt64Ty()), sticky), real);
  return negated_if(builder, is_negative,
                    call_opencl(builder, OpenCLLIB::Ldexp, real,
                                {rounded, builder.CreateTrunc(shift, builder.getInt32Ty())}));
}

// Takes 64 bits at a time, from the top. Each step is exact.
Value* real_to_wide(llvm::IRBuilderBase& builder, Value* x, llvm::Type* wide) {
  llvm::Type* real = x->getType();
  const auto scaled = [&](Value* value, int exponent) {
    return call_opencl(builder, OpenCLLIB::Ldexp, real,
                       {value, llvm::ConstantInt::getSigned(builder.getInt32Ty(), exponent)});
  };
  Value* rest = builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x);
  Value* result = llvm::Constant::getNullValue(wide);
  for (int at = static_cast<int>(wide->getIntegerBitWidth() - 1) / 64 * 64; at >= 0; at -= 64) {
    Value* digit = builder.CreateFPToUI(scaled(rest, -at), builder.getInt64Ty());
    rest = builder.CreateFSub(rest, scaled(builder.CreateUIToFP(digit, real), at));
    result = builder.CreateOr(builder.CreateShl(builder.CreateZExt(digit, wide), at), result);
  }
  return negated_if(builder, builder.CreateFCmpOLT(x, llvm::ConstantFP::getZero(real)), result);
}

// Null if the instruction has nothing to do with booleans, or SPIR-V has it for them.
Value* without_booleans(llvm::IRBuilderBase& builder, Instruction& instruction) {
  llvm::Type* type = instruction.getType();
  if (instruction.getNumOperands() == 0) return nullptr;
  Value* x = instruction.getOperand(0);
  const unsigned op = instruction.getOpcode();
  const bool takes_boolean = x->getType()->isIntegerTy(1);
  const auto low_bit = [&](Value* value) {
    return builder.CreateIsNotNull(builder.CreateAnd(value, 1));
  };
  const auto widened = [&](unsigned operand, bool is_signed) {
    return builder.CreateSelect(instruction.getOperand(operand),
                                builder.getInt32(is_signed ? -1 : 1), builder.getInt32(0));
  };
  if (instruction.isCast() && takes_boolean) {
    const auto convert = [&](bool value) {
      return builder.CreateCast(static_cast<Instruction::CastOps>(op), builder.getInt1(value),
                                type);
    };
    return builder.CreateSelect(x, convert(true), convert(false));
  }
  if (auto* compare = llvm::dyn_cast<llvm::ICmpInst>(&instruction); compare && takes_boolean) {
    Value* left = widened(0, compare->isSigned());
    return builder.CreateICmp(compare->getPredicate(), left, widened(1, compare->isSigned()));
  }
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction); store && takes_boolean)
    return builder.CreateAlignedStore(
        builder.CreateSelect(x, builder.getInt8(1), builder.getInt8(0)), store->getPointerOperand(),
        store->getAlign(), store->isVolatile());
  if (!type->isIntegerTy(1)) return nullptr;
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return low_bit(
        builder.CreateAlignedLoad(builder.getInt8Ty(), x, load->getAlign(), load->isVolatile()));
  if (op == Instruction::Trunc) return low_bit(x);
  if (instruction.isCast())
    return low_bit(
        builder.CreateCast(static_cast<Instruction::CastOps>(op), x, builder.getInt32Ty()));
  if (!instruction.isBinaryOp() || instruction.isBitwiseLogicOp()) return nullptr;
  Value* left = widened(0, false);
  return low_bit(
      builder.CreateBinOp(static_cast<Instruction::BinaryOps>(op), left, widened(1, false)));
}

// The writer makes undefined values zero, which leaves flags as the source of poison.
Value* thaw(Value* frozen) {
  if (auto* source = llvm::dyn_cast<Instruction>(frozen)) source->dropPoisonGeneratingAnnotations();
  return frozen;
}

}  // namespace

void expand_rare_arithmetic(kernel_module& kernel) {
  run_llvm_passes(kernel, "function(lower-switch)");  // a switch on a boolean becomes a comparison
  for (Instruction* instruction : instructions_of(*kernel.entry)) {
    llvm::IRBuilder<> builder(instruction);
    llvm::Type* type = instruction->getType();
    const unsigned op = instruction->getOpcode();
    if (is_wide(type) && (op == Instruction::UDiv || op == Instruction::SDiv))
      llvm::expandDivision(llvm::cast<llvm::BinaryOperator>(instruction));
    else if (is_wide(type) && (op == Instruction::URem || op == Instruction::SRem))
      llvm::expandRemainder(llvm::cast<llvm::BinaryOperator>(instruction));
    else if (is_wide(type) && (op == Instruction::FPToUI || op == Instruction::FPToSI))
      replace(*instruction, real_to_wide(builder, instruction->getOperand(0), type));
    else if ((op == Instruction::UIToFP || op == Instruction::SIToFP) &&
             is_wide(instruction->getOperand(0)->getType()))
      replace(*instruction,
              wide_to_real(builder, instruction->getOperand(0), type, op == Instruction::SIToFP));
  }
  for (Instruction* instruction : instructions_of(*kernel.entry)) {
    llvm::IRBuilder<> builder(instruction);
    if (llvm::isa<llvm::FreezeInst>(instruction))
      replace(*instruction, thaw(instruction->getOperand(0)));
    else if (Value* value = without_booleans(builder, *instruction))
      replace(*instruction, value);
  }
}

}  // namespace spoke::spirv
