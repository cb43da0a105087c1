// Many indices are consecutive nearly always, but not provably: `i % n` is until it wraps round,
// `max(i - 1, 0)` away from the edge, and an unsigned `i - 1` unless i is 0. A guess is the scalar
// arithmetic for lane 0, and a scalar test that the other lanes follow it. It covers idle lanes
// too.
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/cpu/widen/vector_builder.hpp"

namespace spoke::cpu {
namespace {

using llvm::Instruction;

constexpr std::int64_t max_stride = std::int64_t{1} << 40;

class guesser {
 public:
  guesser(vector_builder& builder, Instruction& original, llvm::ArrayRef<guess> operands)
      : builder_(builder), original_(original), operands_(operands), holds_(builder.getTrue()) {
    for (const guess& operand : operands) require(operand.holds);
  }

  std::optional<guess> make() {
    if (original_.isIntDivRem()) return of_division();
    const std::optional<std::int64_t> stride = find_stride();
    if (!stride) return std::nullopt;
    llvm::SmallVector<llvm::Value*> bases;
    for (const guess& operand : operands_) bases.push_back(operand.base);
    llvm::Value* base = builder_.clone_scalar(original_, bases);
    if (original_.isShift() && !llvm::isa<llvm::Constant>(bases[1]))
      base = builder_.CreateFreeze(base);  // a wrong guess may shift too far
    return guess{base, holds_, *stride};
  }

 private:
  void require(llvm::Value* condition) {
    if (condition == builder_.getTrue()) return;
    holds_ = holds_ == builder_.getTrue() ? condition : builder_.CreateAnd(holds_, condition);
  }

  // From lane 0's value to the last lane's.
  std::int64_t span(const guess& value) const { return value.stride * (builder_.width - 1); }

  llvm::Value* last(const guess& value) {
    return builder_.advance(value.base, builder_.getInt64(builder_.width - 1), value.stride);
  }

  bool require_no_wrap(const guess& value, bool is_signed) {
    const unsigned bits = value.base->getType()->getScalarSizeInBits();
    if (value.stride == 0) return true;
    if (bits == 0 || std::abs(value.stride) > max_stride || !llvm::isIntN(bits, span(value)))
      return false;
    const llvm::APInt distance(bits, span(value), true);
    const llvm::APInt top =
        is_signed ? llvm::APInt::getSignedMaxValue(bits) : llvm::APInt::getMaxValue(bits);
    const auto predicate = value.stride > 0 ? llvm::CmpInst::ICMP_ULE : llvm::CmpInst::ICMP_UGE;
    require(builder_.CreateICmp(
        is_signed ? llvm::ICmpInst::getSignedPredicate(predicate) : predicate, value.base,
        builder_.getInt((value.stride > 0 ? top : top + 1) - distance)));
    return true;
  }

  std::optional<std::int64_t> find_stride() {
    const auto shape_of = [&](const llvm::Value* value) {
      const auto* use = llvm::find(original_.operands(), value);
      return shape{operands_[use->getOperandNo()].stride};
    };
    if (const shape linear = derive_shape(original_, builder_.width, shape_of); linear.stride)
      return linear.stride;
    const guess& first = operands_[0];
    if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(original_))
      return require_no_wrap(first, llvm::isa<llvm::SExtInst>(original_))
                 ? std::optional(first.stride)
                 : std::nullopt;
    if (llvm::isa<llvm::SelectInst>(original_)) return of_select();
    if (operands_.size() < 2 || (first.stride != 0 && operands_[1].stride != 0))
      return std::nullopt;
    if (const auto* clamp = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&original_))
      return of_clamp(*clamp);
    if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&original_))
      return of_comparison(*comparison);
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(original_.getOperand(1)))
      if (original_.getOpcode() != Instruction::Xor && original_.getOpcode() != Instruction::Or)
        return of_bits(constant->getValue());
    return of_unknown_bits();
  }

  // As in butterflies and sorting networks, whose bits mostly lie above those in which lanes
  // differ.
  std::optional<std::int64_t> of_unknown_bits() {
    const bool is_shift = llvm::isa<llvm::LShrOperator, llvm::AShrOperator>(original_);
    const auto [value, other] = value_and_limit();
    if (!(is_shift ? operands_[1].stride == 0 : original_.isBitwiseLogicOp()) ||
        value.stride <= 0 || value.stride > max_stride)
      return std::nullopt;
    const unsigned low_bits = llvm::bit_width<std::uint64_t>(span(value));
    if (!stays_in_block(value, low_bits)) return std::nullopt;
    if (is_shift) {
      require(builder_.CreateICmpUGE(other, llvm::ConstantInt::get(other->getType(), low_bits)));
      return 0;
    }
    llvm::Value* changed =
        original_.getOpcode() == Instruction::And ? builder_.CreateNot(other) : other;
    require(builder_.CreateIsNull(
        builder_.CreateAnd(changed, llvm::maskTrailingOnes<std::uint64_t>(low_bits))));
    return value.stride;
  }

  // Picks the side that is not the boundary's constant.
  std::optional<std::int64_t> of_select() {
    if (operands_[0].stride != 0 || (operands_[1].stride != 0 && operands_[2].stride != 0))
      return std::nullopt;
    const bool wants_true = operands_[1].stride != 0;
    require(wants_true ? operands_[0].base : builder_.CreateNot(operands_[0].base));
    return operands_[wants_true ? 1 : 2].stride;
  }

  // Of two operands, the one that has a stride and the one that has none.
  std::pair<guess, llvm::Value*> value_and_limit() const {
    const bool is_first = operands_[0].stride != 0;
    return {operands_[is_first ? 0 : 1], operands_[is_first ? 1 : 0].base};
  }

  std::optional<std::int64_t> of_clamp(const llvm::MinMaxIntrinsic& clamp) {
    const auto [value, limit] = value_and_limit();
    if (!require_no_wrap(value, clamp.isSigned())) return std::nullopt;
    const auto unclamped = llvm::CmpInst::getNonStrictPredicate(clamp.getPredicate());
    const bool last_is_nearest = llvm::ICmpInst::isLE(unclamped) == (value.stride > 0);
    require(builder_.CreateICmp(unclamped, last_is_nearest ? last(value) : value.base, limit));
    return value.stride;
  }

  std::optional<std::int64_t> of_comparison(const llvm::ICmpInst& comparison) {
    const auto [value, limit] = value_and_limit();
    if (!require_no_wrap(value, comparison.isSigned())) return std::nullopt;
    const auto agree = [&](llvm::CmpInst::Predicate predicate) {
      require(builder_.CreateICmpEQ(builder_.CreateICmp(predicate, value.base, limit),
                                    builder_.CreateICmp(predicate, last(value), limit)));
    };
    if (comparison.isEquality()) agree(llvm::CmpInst::ICMP_ULT);
    const auto own =
        operands_[0].stride != 0 ? comparison.getPredicate() : comparison.getSwappedPredicate();
    agree(comparison.isEquality() ? llvm::CmpInst::ICMP_UGT : own);
    return 0;
  }

  std::optional<std::int64_t> of_bits(const llvm::APInt& constant) {
    const guess& value = operands_[0];
    const bool is_shift = llvm::isa<llvm::LShrOperator, llvm::AShrOperator>(original_);
    if (!is_shift && original_.getOpcode() != Instruction::And) return std::nullopt;
    if (is_shift && constant.ult(63) &&
        value.stride % (std::int64_t{1} << constant.getZExtValue()) == 0) {
      if (!require_no_wrap(value, llvm::isa<llvm::AShrOperator>(original_))) return std::nullopt;
      return value.stride >> constant.getZExtValue();
    }
    if (value.stride < 0 || value.stride > max_stride) return std::nullopt;
    if (is_shift)
      return stays_in_block(value, constant.getLimitedValue()) ? std::optional(0) : std::nullopt;
    const unsigned ignored = llvm::countr_zero<std::uint64_t>(value.stride);
    const llvm::APInt kept = constant | llvm::APInt::getLowBitsSet(constant.getBitWidth(), ignored);
    if (stays_in_block(value, kept.countr_one())) return value.stride;
    return stays_in_block(value, constant.countr_zero()) ? std::optional(0) : std::nullopt;
  }

  // All lanes agree in the bits above `low_bits`.
  bool stays_in_block(const guess& value, std::uint64_t low_bits) {
    if (low_bits >= value.base->getType()->getScalarSizeInBits() ||
        !llvm::isUIntN(low_bits, span(value)))
      return false;
    const std::uint64_t block_mask = llvm::maskTrailingOnes<std::uint64_t>(low_bits);
    require(builder_.CreateICmpULE(
        builder_.CreateAnd(value.base, block_mask),
        llvm::ConstantInt::get(value.base->getType(), block_mask - span(value))));
    return true;
  }

  // Divides without sign, so that no value in an idle lane 0 can trap.
  std::optional<guess> of_division() {
    const guess& value = operands_[0];
    llvm::Value* divisor = operands_[1].base;
    const auto opcode = original_.getOpcode();
    const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(divisor);
    if (!builder_.shapes.of(original_.getOperand(1)).is_uniform() || value.stride < 0 ||
        !require_no_wrap(value, is_signed) || (constant && constant->getValue().ule(span(value))))
      return std::nullopt;
    if (is_signed) require(builder_.CreateIsNotNeg(builder_.CreateOr(value.base, divisor)));
    llvm::Value* remainder = builder_.CreateURem(value.base, divisor);
    require(builder_.CreateICmpULT(last({remainder, nullptr, value.stride}), divisor));
    if (opcode == Instruction::URem || opcode == Instruction::SRem)
      return guess{remainder, holds_, value.stride};
    return guess{builder_.CreateUDiv(value.base, divisor), holds_, 0};
  }

  vector_builder& builder_;
  Instruction& original_;
  llvm::ArrayRef<guess> operands_;
  llvm::Value* holds_;
};

}  // namespace

void guess_stride(vector_builder& builder, Instruction& original) {
  const auto is_index = [](const llvm::Value* value) {
    return value->getType()->isIntOrPtrTy() && value->getType()->getScalarSizeInBits() <= 64;
  };
  if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::SelectInst,
                 llvm::FreezeInst, llvm::GetElementPtrInst, llvm::MinMaxIntrinsic>(original) ||
      !is_index(&original) || !llvm::all_of(original.operands(), is_index))
    return;
  llvm::SmallVector<guess> operands;
  for (llvm::Value* operand : original.operands()) {
    const std::optional<guess> guessed = builder.guess_of(operand);
    if (!guessed) return;
    operands.push_back(*guessed);
  }
  if (const std::optional<guess> made = guesser(builder, original, operands).make())
    builder.define_guess(&original, *made);
}

}  // namespace spoke::cpu
