#include "compiler/ir/builtins.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"

namespace spoke::spirv {
namespace {

using llvm::Value;

constexpr unsigned extra_digits = 13;                      // that a float has
constexpr std::uint32_t extra_bias = (127U - 15U) << 23U;  // in a float's exponent
constexpr std::uint32_t float_infinity = 0x7f800000;
constexpr std::uint32_t half_infinity = 0x7c00;
constexpr std::uint32_t half_sign = 0x8000;
constexpr std::uint32_t least_normal_half = 0x400;

Value* from_half(llvm::IRBuilderBase& builder, Value* half) {
  llvm::Type* real = builder.getFloatTy();
  Value* bits = builder.CreateZExt(half, builder.getInt32Ty());
  Value* size = builder.CreateAnd(bits, half_sign - 1);
  Value* moved = builder.CreateShl(size, extra_digits);
  Value* result = builder.CreateAdd(moved, builder.getInt32(extra_bias));
  const auto replace_if = [&](Value* condition, Value* instead) {
    result = builder.CreateSelect(condition, instead, result);
  };
  Value* tiny =
      builder.CreateFMul(builder.CreateUIToFP(size, real), llvm::ConstantFP::get(real, 0x1p-24));
  tiny = builder.CreateBitCast(tiny, bits->getType());
  replace_if(builder.CreateICmpULT(size, builder.getInt32(least_normal_half)), tiny);
  Value* special = builder.CreateOr(moved, float_infinity);
  replace_if(builder.CreateICmpUGE(size, builder.getInt32(half_infinity)), special);
  Value* sign = builder.CreateShl(builder.CreateAnd(bits, half_sign), 16);
  return builder.CreateBitCast(builder.CreateOr(result, sign), real);
}

// Rounds to the nearest even value.
Value* to_half(llvm::IRBuilderBase& builder, Value* value) {
  llvm::Type* real = value->getType();
  Value* bits = builder.CreateBitCast(value, builder.getInt32Ty());
  Value* size = builder.CreateAnd(bits, INT32_MAX);
  Value* is_odd = builder.CreateAnd(builder.CreateLShr(size, extra_digits), 1);
  constexpr std::uint32_t below_half_a_unit = (1U << (extra_digits - 1)) - 1;
  Value* rounded = builder.CreateAdd(builder.CreateAdd(size, is_odd),
                                     builder.getInt32(below_half_a_unit - extra_bias));
  Value* result =
      combine(builder, abi::operation::unsigned_min, builder.CreateLShr(rounded, extra_digits),
              builder.getInt32(half_infinity));
  const auto replace_if = [&](llvm::CmpInst::Predicate relation, std::uint32_t bound,
                              Value* instead) {
    result = builder.CreateSelect(builder.CreateICmp(relation, size, builder.getInt32(bound)),
                                  instead, result);
  };
  // The last place of 0.5 is the least half, so this sum does the rounding.
  Value* sum =
      builder.CreateFAdd(builder.CreateBitCast(size, real), llvm::ConstantFP::get(real, 0.5));
  replace_if(llvm::CmpInst::ICMP_ULT, extra_bias + (least_normal_half << extra_digits),
             builder.CreateAnd(builder.CreateBitCast(sum, bits->getType()), half_sign - 1));
  replace_if(llvm::CmpInst::ICMP_UGT, float_infinity, builder.getInt32(half_sign - 1));
  Value* sign = builder.CreateAnd(builder.CreateLShr(bits, 16), half_sign);
  return builder.CreateTrunc(builder.CreateOr(result, sign), builder.getInt16Ty());
}

}  // namespace

void emulate_halves(kernel_module& kernel) {
  if (kernel.request.target.spirv.fp16) return;
  for (llvm::Instruction* instruction : instructions_of(*kernel.entry)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
    if (call == nullptr) continue;
    llvm::StringRef name = call->getCalledOperand()->getName();
    if (!name.consume_front(math_builtin_prefix)) continue;
    llvm::IRBuilder<> builder(call);
    if (name == "from_half")
      replace(*call, from_half(builder, call->getArgOperand(0)));
    else if (name == "to_half")
      replace(*call, to_half(builder, call->getArgOperand(0)));
  }
}

}  // namespace spoke::spirv
