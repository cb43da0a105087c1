#include "compiler/spirv/opcodes.hpp"

#include <array>

#include "compiler/spirv/instructions.hpp"

namespace spoke::spirv {
namespace {

using llvm::Instruction;
using namespace spv;

// In the order of LLVM's predicates.
constexpr std::array real_comparisons = {OpNop,
                                         OpFOrdEqual,
                                         OpFOrdGreaterThan,
                                         OpFOrdGreaterThanEqual,
                                         OpFOrdLessThan,
                                         OpFOrdLessThanEqual,
                                         OpFOrdNotEqual,
                                         OpOrdered,
                                         OpUnordered,
                                         OpFUnordEqual,
                                         OpFUnordGreaterThan,
                                         OpFUnordGreaterThanEqual,
                                         OpFUnordLessThan,
                                         OpFUnordLessThanEqual,
                                         OpFUnordNotEqual,
                                         OpNop};
constexpr std::array integer_comparisons = {
    OpIEqual,         OpINotEqual,    OpUGreaterThan,      OpUGreaterThanEqual, OpULessThan,
    OpULessThanEqual, OpSGreaterThan, OpSGreaterThanEqual, OpSLessThan,         OpSLessThanEqual};

// clang-format off
constexpr auto counterparts = std::to_array<std::pair<unsigned, Op>>({
    {Instruction::FNeg, OpFNegate}, {Instruction::Add, OpIAdd}, {Instruction::FAdd, OpFAdd},
    {Instruction::Sub, OpISub}, {Instruction::FSub, OpFSub}, {Instruction::Mul, OpIMul},
    {Instruction::FMul, OpFMul}, {Instruction::UDiv, OpUDiv}, {Instruction::SDiv, OpSDiv},
    {Instruction::FDiv, OpFDiv}, {Instruction::URem, OpUMod}, {Instruction::SRem, OpSRem},
    {Instruction::Shl, OpShiftLeftLogical}, {Instruction::LShr, OpShiftRightLogical},
    {Instruction::AShr, OpShiftRightArithmetic}, {Instruction::And, OpBitwiseAnd},
    {Instruction::Or, OpBitwiseOr}, {Instruction::Xor, OpBitwiseXor},
    {Instruction::Trunc, OpUConvert}, {Instruction::ZExt, OpUConvert},
    {Instruction::SExt, OpSConvert}, {Instruction::FPToUI, OpConvertFToU},
    {Instruction::FPToSI, OpConvertFToS}, {Instruction::UIToFP, OpConvertUToF},
    {Instruction::SIToFP, OpConvertSToF}, {Instruction::FPTrunc, OpFConvert},
    {Instruction::FPExt, OpFConvert}, {Instruction::PtrToInt, OpConvertPtrToU},
    {Instruction::PtrToAddr, OpConvertPtrToU}, {Instruction::IntToPtr, OpConvertUToPtr},
    {Instruction::BitCast, OpBitcast}, {Instruction::Select, OpSelect}});
// clang-format on

}  // namespace

Op opcode_of(const Instruction& instruction) {
  if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction))
    return comparison->isFPPredicate()
               ? real_comparisons[comparison->getPredicate()]
               : integer_comparisons[comparison->getPredicate() - llvm::CmpInst::ICMP_EQ];
  const unsigned opcode = instruction.getOpcode();
  if (instruction.getType()->isIntegerTy(1) && instruction.isBitwiseLogicOp()) {
    if (opcode == Instruction::Xor) return OpLogicalNotEqual;
    return opcode == Instruction::And ? OpLogicalAnd : OpLogicalOr;
  }
  if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&instruction))
    return cast->getDestAddressSpace() == generic_space ? OpPtrCastToGeneric : OpGenericCastToPtr;

  // The optimiser prefers these forms, but SPIR-V has no way to say that they are sums and signed
  // values, and without that a driver cannot tell that addresses are consecutive.
  if (opcode == Instruction::ZExt && instruction.hasNonNeg()) return OpSConvert;
  if (opcode == Instruction::UIToFP && instruction.hasNonNeg()) return OpConvertSToF;
  if (const auto* sum = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&instruction);
      sum && sum->isDisjoint())
    return OpIAdd;

  const auto* found = std::ranges::find(counterparts, opcode, &std::pair<unsigned, Op>::first);
  return found == counterparts.end() ? OpNop : found->second;
}

}  // namespace spoke::spirv
