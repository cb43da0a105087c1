// convert_T and SPIR-V's conversions, with rounding and saturation.
#include <cmath>

#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/StringSwitch.h>

#include "compiler/import/builtins/builtin_call.hpp"

namespace spoke::importer {
namespace {

namespace intrinsic = llvm::Intrinsic;

struct integer_range {
  integer_range(const llvm::Type* type, bool is_unsigned)
      : least(llvm::APSInt::getMinValue(type->getScalarSizeInBits(), is_unsigned)),
        greatest(llvm::APSInt::getMaxValue(type->getScalarSizeInBits(), is_unsigned)) {}

  llvm::APSInt least, greatest;
};

Value* saturate_integer(builtin_call& call, Value* value, const integer_range& to) {
  llvm::Type* type = value->getType();
  const integer_range from(type, call.is_unsigned);
  const auto limit = [&](intrinsic::ID id, const llvm::APSInt& bound) {
    value = call.CreateBinaryIntrinsic(
        id, value, llvm::ConstantInt::get(type, bound.extOrTrunc(type->getScalarSizeInBits())));
  };
  if (llvm::APSInt::compareValues(from.least, to.least) < 0) limit(intrinsic::smax, to.least);
  if (llvm::APSInt::compareValues(from.greatest, to.greatest) > 0)
    limit(call.is_unsigned ? intrinsic::umin : intrinsic::smin, to.greatest);
  return value;
}

Value* real_to_integer(builtin_call& call, Value* value, llvm::StringRef rounding, bool to_unsigned,
                       bool saturates) {
  if (value->getType()->getScalarType()->isHalfTy())
    value = call.CreateFPExt(value, value->getType()->getWithNewType(call.getFloatTy()));
  if (!rounding.empty() && rounding != "rtz")
    value = call.CreateUnaryIntrinsic(rounding == "rte"   ? intrinsic::roundeven
                                      : rounding == "rtp" ? intrinsic::ceil
                                                          : intrinsic::floor,
                                      value);
  Value* whole =
      to_unsigned ? call.CreateFPToUI(value, call.type) : call.CreateFPToSI(value, call.type);
  if (!saturates) return whole;

  const integer_range to(call.type, to_unsigned);
  const double past_greatest = std::ldexp(1.0, static_cast<int>(to.greatest.getActiveBits()));
  const auto replace_if = [&](llvm::CmpInst::Predicate relation, double bound, llvm::APInt result) {
    whole = call.CreateSelect(
        call.CreateFCmp(relation, value, llvm::ConstantFP::get(value->getType(), bound)),
        llvm::ConstantInt::get(call.type, result), whole);
  };
  replace_if(llvm::CmpInst::FCMP_OGE, past_greatest, to.greatest);
  replace_if(llvm::CmpInst::FCMP_OLE, to_unsigned ? 0 : -past_greatest, to.least);
  replace_if(llvm::CmpInst::FCMP_UNO, 0, llvm::APInt::getZero(to.least.getBitWidth()));
  return whole;
}

// Whether the source is unsigned and whether the result is, for a SPIR-V instruction.
std::optional<std::pair<bool, bool>> signs_of(llvm::StringRef instruction) {
  return llvm::StringSwitch<std::optional<std::pair<bool, bool>>>(instruction)
      .Cases({"SConvert", "FConvert", "ConvertFToS", "ConvertSToF"}, std::pair(false, false))
      .Cases({"UConvert", "ConvertFToU", "ConvertUToF"}, std::pair(true, true))
      .Case("SatConvertSToU", std::pair(false, true))
      .Case("SatConvertUToS", std::pair(true, false))
      .Default(std::nullopt);
}

}  // namespace

Value* convert_rounding(builtin_call& call, Value* value, llvm::Type* to,
                        llvm::StringRef rounding) {
  const llvm::Type* from = value->getType()->getScalarType();
  const int precision = to->getScalarType()->getFPMantissaWidth();
  const bool is_exact = (from->isIntegerTy() ? static_cast<int>(from->getIntegerBitWidth())
                                             : from->getFPMantissaWidth()) <= precision;
  // Not every target goes from double to half in one rounding.
  const bool is_plain =
      rounding == "rte" && !(from->isDoubleTy() && to->getScalarSizeInBits() == 16);
  if (is_exact || is_plain) return call.convert(value, to);

  if (from->isIntegerTy() && from->getIntegerBitWidth() < 64)
    value = call.convert(
        value, value->getType()->getWithNewBitWidth(from->getIntegerBitWidth() <= 32 ? 32 : 64));
  llvm::Function* function =
      call.functions.find(rounding + "_" + library_suffix(value->getType(), call.is_unsigned) +
                          "_to_" + library_suffix(to, false));
  if (function == nullptr) call.refuse("with types that it does not take");
  return call.by_lanes(
      to, value, [&](const values& lane, unsigned) { return call.CreateCall(function, lane); });
}

Value* lower_conversion(builtin_call& call) {
  llvm::StringRef name = call.name;
  llvm::StringRef rounding;
  for (const char* ending : {"_rte", "_rtz", "_rtp", "_rtn"})
    if (name.consume_back(ending)) rounding = ending + 1;
  const bool saturates = name.consume_back("_sat") || name.starts_with("Sat");
  bool to_unsigned = name.starts_with("convert_u");
  if (const auto signs = signs_of(name))
    std::tie(call.is_unsigned, to_unsigned) = *signs;
  else if (!name.starts_with("convert_"))
    return nullptr;

  Value* value = call.argument(0);
  if (call.type->isFPOrFPVectorTy())
    return convert_rounding(call, value, call.type, rounding.empty() ? "rte" : rounding);
  if (!call.type->isIntOrIntVectorTy()) return nullptr;
  if (value->getType()->isFPOrFPVectorTy())
    return real_to_integer(call, value, rounding, to_unsigned, saturates);
  if (saturates) value = saturate_integer(call, value, {call.type, to_unsigned});
  return call.convert(value, call.type);
}

}  // namespace spoke::importer
