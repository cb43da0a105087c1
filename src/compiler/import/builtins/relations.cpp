// Comparisons, and the functions that pick bits or lanes.
#include <llvm/ADT/StringSwitch.h>

#include "compiler/import/builtins/builtin_call.hpp"

namespace spoke::importer {
namespace {

using llvm::CmpInst;

CmpInst::Predicate comparison_named(llvm::StringRef name) {
  return llvm::StringSwitch<CmpInst::Predicate>(name)
      .Case("isequal", CmpInst::FCMP_OEQ)
      .Case("isnotequal", CmpInst::FCMP_UNE)
      .Case("isgreater", CmpInst::FCMP_OGT)
      .Case("isgreaterequal", CmpInst::FCMP_OGE)
      .Case("isless", CmpInst::FCMP_OLT)
      .Case("islessequal", CmpInst::FCMP_OLE)
      .Cases({"islessgreater", "LessOrGreater"}, CmpInst::FCMP_ONE)
      .Cases({"isordered", "Ordered"}, CmpInst::FCMP_ORD)
      .Cases({"isunordered", "Unordered"}, CmpInst::FCMP_UNO)
      .Default(CmpInst::BAD_FCMP_PREDICATE);
}

llvm::FPClassTest class_named(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::FPClassTest>(name)
      .CaseLower("isnan", llvm::fcNan)
      .CaseLower("isinf", llvm::fcInf)
      .CaseLower("isfinite", llvm::fcFinite)
      .CaseLower("isnormal", llvm::fcNormal)
      .Default(llvm::fcNone);
}

Value* bits_of(builtin_call& call, Value* value) {
  llvm::Type* type = value->getType();
  if (type->getScalarSizeInBits() == 0) call.refuse("with a type that it does not take");
  return call.CreateBitCast(value,
                            type->getWithNewType(call.getIntNTy(type->getScalarSizeInBits())));
}

Value* across_lanes(builtin_call& call, Value* truths, llvm::Instruction::BinaryOps joining) {
  if (!truths->getType()->isVectorTy()) return call.truth(truths);
  Value* result = call.CreateExtractElement(truths, std::uint64_t{0});
  for (unsigned lane = 1; lane < lanes_of(truths->getType()); ++lane)
    result = call.CreateBinOp(joining, result, call.CreateExtractElement(truths, lane));
  return call.truth(result);
}

Value* select_bits(builtin_call& call) {
  Value* if_clear = bits_of(call, call.argument(0));
  Value* difference = call.CreateXor(if_clear, bits_of(call, call.argument(1)));
  Value* chosen = call.CreateAnd(difference, bits_of(call, call.argument(2)));
  return call.CreateBitCast(call.CreateXor(if_clear, chosen), call.type);
}

// Only as many of an index's low bits count as there are lanes to choose from.
Value* shuffle(builtin_call& call, unsigned sources) {
  const unsigned lanes = lanes_of(call.argument(0)->getType());
  return call.by_lanes(call.type, call.argument(sources), [&](const values& mask, unsigned) {
    Value* index = call.CreateAnd(mask[0], lanes - 1);
    Value* first = call.CreateExtractElement(call.argument(0), index);
    if (sources == 1) return first;
    Value* second = call.CreateExtractElement(call.argument(1), index);
    return call.CreateSelect(call.CreateIsNull(call.CreateAnd(mask[0], lanes)), first, second);
  });
}

Value* upsample(builtin_call& call) {
  Value* high = call.CreateShl(call.CreateZExt(call.argument(0), call.type),
                               call.type->getScalarSizeInBits() / 2);
  return call.CreateOr(high, call.CreateZExt(call.argument(1), call.type));
}

}  // namespace

Value* lower_relation(builtin_call& call) {
  const llvm::StringRef name = call.name;
  if (const auto relation = comparison_named(name); relation != CmpInst::BAD_FCMP_PREDICATE)
    return call.truth(call.CreateFCmp(relation, call.argument(0), call.argument(1)));
  if (const llvm::FPClassTest test = class_named(name); test != llvm::fcNone)
    return call.truth(call.createIsFPClass(call.argument(0), test));
  if (name == "signbit" || name == "SignBitSet")
    return call.truth(call.CreateIsNeg(bits_of(call, call.argument(0))));
  if (name.equals_insensitive("any") || name.equals_insensitive("all")) {
    Value* truths = is_spirv_instruction(call) ? call.CreateIsNotNull(call.argument(0))
                                               : call.CreateIsNeg(call.argument(0));
    return across_lanes(call, truths,
                        name.ends_with("ll") ? llvm::Instruction::And : llvm::Instruction::Or);
  }
  if (name == "select") {
    Value* condition = call.type->isVectorTy() ? call.CreateIsNeg(call.argument(2))
                                               : call.CreateIsNotNull(call.argument(2));
    return call.CreateSelect(condition, call.argument(1), call.argument(0));
  }
  if (name == "bitselect") return select_bits(call);
  if (name == "shuffle") return shuffle(call, 1);
  if (name == "shuffle2") return shuffle(call, 2);
  if (name == "upsample") return upsample(call);
  if (name == "bit_reverse" || name == "BitReverse")
    return call.CreateUnaryIntrinsic(llvm::Intrinsic::bitreverse, call.argument(0));
  return nullptr;
}

}  // namespace spoke::importer
