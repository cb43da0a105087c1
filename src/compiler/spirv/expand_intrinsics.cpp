// Operands here may be vectors, and integers may have any width.
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/jit/pass_runner.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"

namespace spoke::spirv {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::APInt;
using llvm::Value;

class expander : llvm::IRBuilder<> {
 public:
  explicit expander(llvm::IntrinsicInst& call)
      : llvm::IRBuilder<>(&call),
        call_(call),
        x_(call.getArgOperand(0)),
        type_(x_->getType()),
        bits_(type_->getScalarSizeInBits()) {}

  // Null if the intrinsic stays.
  Value* expand() {
    if (auto* checked = llvm::dyn_cast<llvm::BinaryOpIntrinsic>(&call_)) return exactly(*checked);
    // OpenCL has these, but Intel's CPU driver takes their results to differ between work-items.
    if (auto* choice = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call_))
      return CreateSelect(CreateICmp(choice->getPredicate(), x_, y()), x_, y());
    if (auto* order = llvm::dyn_cast<llvm::CmpIntrinsic>(&call_)) {
      Value* above = CreateZExt(CreateICmp(order->getGTPredicate(), x_, y()), call_.getType());
      return CreateSub(above,
                       CreateZExt(CreateICmp(order->getLTPredicate(), x_, y()), call_.getType()));
    }
    switch (call_.getIntrinsicID()) {
      case intrinsic::abs: {
        Value* negated = CreateNeg(x_);
        return CreateSelect(CreateIsNeg(x_), negated, x_);
      }
      case intrinsic::fshl:
      case intrinsic::fshr:
        return funnel_shift(call_.getIntrinsicID() == intrinsic::fshl);
      case intrinsic::bswap:
        return reverse_bytes();
      case intrinsic::bitreverse:
        return reverse_bits();
      case intrinsic::is_fpclass:
        return is_in_class(llvm::cast<llvm::ConstantInt>(y())->getZExtValue());
      case intrinsic::minimum:
        return keeping_nan_and_zeros(intrinsic::minnum, llvm::Instruction::Or);
      case intrinsic::maximum:
        return keeping_nan_and_zeros(intrinsic::maxnum, llvm::Instruction::And);
      case intrinsic::ptrmask:
        return CreatePtrAdd(
            x_, CreateNeg(CreateAnd(CreatePtrToInt(x_, y()->getType()), CreateNot(y()))));
      case intrinsic::arithmetic_fence:
      case intrinsic::canonicalize:
      case intrinsic::launder_invariant_group:
      case intrinsic::strip_invariant_group:
      case intrinsic::annotation:
      case intrinsic::ptr_annotation:
        return x_;
      default:
        return nullptr;
    }
  }

 private:
  Value* y() const { return call_.getArgOperand(1); }
  Value* number(std::uint64_t value) const { return llvm::ConstantInt::get(type_, value); }
  llvm::Type* integers(unsigned bits) { return type_->getWithNewType(getIntNTy(bits)); }

  // Arithmetic that reports overflow, or saturates.
  Value* exactly(llvm::BinaryOpIntrinsic& call) {
    const bool is_signed = call.isSigned();
    const llvm::Instruction::BinaryOps op = call.getBinaryOp();
    Value* result = CreateBinOp(op, x_, y());
    Value* overflows = nullptr;
    if (op == llvm::Instruction::Mul) {
      const auto widen = [&](Value* v) { return CreateIntCast(v, integers(2 * bits_), is_signed); };
      Value* product = widen(x_);
      product = CreateMul(product, widen(y()));
      overflows = CreateICmpNE(product, widen(result));
    } else if (is_signed) {
      Value* moved_down = CreateICmpSLT(result, x_);
      overflows =
          CreateXor(moved_down, op == llvm::Instruction::Add ? CreateIsNeg(y())
                                                             : CreateICmpSGT(y(), number(0)));
    } else {
      overflows = op == llvm::Instruction::Add ? CreateICmpULT(result, x_) : CreateICmpULT(x_, y());
    }
    if (llvm::isa<llvm::WithOverflowInst>(call))
      return CreateInsertValue(CreateInsertValue(llvm::PoisonValue::get(call.getType()), result, 0),
                               overflows, 1);
    Value* limit =
        op == llvm::Instruction::Add ? llvm::Constant::getAllOnesValue(type_) : number(0);
    if (is_signed) limit = CreateXor(CreateAShr(result, bits_ - 1), APInt::getSignMask(bits_));
    return CreateSelect(overflows, limit, result);
  }

  // The second shift is made in two steps, since one by the whole width is undefined.
  Value* funnel_shift(bool is_left) {
    Value* amount = CreateURem(call_.getArgOperand(2), number(bits_));
    Value* rest = CreateSub(number(bits_ - 1), amount);
    if (llvm::isa<llvm::ConstantInt>(amount) && amount != number(0)) {
      rest = CreateAdd(rest, number(1));
      Value* high = CreateShl(x_, is_left ? amount : rest);
      return CreateOr(high, CreateLShr(y(), is_left ? rest : amount));
    }
    Value* high = is_left ? CreateShl(x_, amount) : CreateShl(CreateShl(x_, 1), rest);
    return CreateOr(high, is_left ? CreateLShr(CreateLShr(y(), 1), rest) : CreateLShr(y(), amount));
  }

  Value* reverse_pieces(unsigned piece_bits) {
    Value* result = number(0);
    for (unsigned at = 0; at < bits_; at += piece_bits) {
      Value* piece = CreateAnd(CreateLShr(x_, at), APInt::getLowBitsSet(bits_, piece_bits));
      result = CreateOr(result, CreateShl(piece, bits_ - piece_bits - at));
    }
    return result;
  }

  Value* reverse_bytes() { return reverse_pieces(8); }

  Value* reverse_bits() {
    if (bits_ % 8 != 0) return reverse_pieces(1);
    Value* result = reverse_bytes();
    for (const auto& [shift, pattern] : {std::pair{4U, 0x0fU}, {2U, 0x33U}, {1U, 0x55U}}) {
      const APInt mask = APInt::getSplat(bits_, APInt(8, pattern));
      Value* high = CreateShl(CreateAnd(result, mask), shift);
      result = CreateOr(high, CreateAnd(CreateLShr(result, shift), mask));
    }
    return result;
  }

  // Each class is a range of bit patterns.
  Value* is_in_class(unsigned classes) {
    const llvm::fltSemantics& format = type_->getScalarType()->getFltSemantics();
    const APInt infinity = llvm::APFloat::getInf(format).bitcastToAPInt();
    const APInt sign = APInt::getSignMask(bits_);
    const std::array<APInt, 7> starts = {
        APInt(bits_, 0),
        APInt(bits_, 1),
        llvm::APFloat::getSmallestNormalized(format).bitcastToAPInt(),
        infinity,
        infinity + 1,
        llvm::APFloat::getQNaN(format).bitcastToAPInt(),
        sign};
    constexpr std::array kinds = {llvm::fcZero, llvm::fcSubnormal, llvm::fcNormal,
                                  llvm::fcInf,  llvm::fcSNan,      llvm::fcQNan};
    Value* pattern = CreateBitCast(x_, integers(bits_));
    Value* magnitude = CreateAnd(pattern, ~sign);
    Value* result = llvm::ConstantInt::getFalse(call_.getType());
    for (const auto [index, kind] : llvm::enumerate(kinds)) {
      const unsigned wanted = classes & kind;
      if (wanted == 0) continue;
      const auto constant = [&](const APInt& v) {
        return llvm::ConstantInt::get(integers(bits_), v);
      };
      const bool is_negative = wanted != kind && (wanted & llvm::fcNegative) != 0;
      Value* distance = CreateSub(wanted == kind ? magnitude : pattern,
                                  constant(is_negative ? starts[index] | sign : starts[index]));
      result =
          CreateOr(CreateICmpULT(distance, constant(starts[index + 1] - starts[index])), result);
    }
    return result;
  }

  Value* keeping_nan_and_zeros(intrinsic::ID choose, llvm::Instruction::BinaryOps join_signs) {
    Value* left = CreateBitCast(x_, integers(bits_));
    Value* joined =
        CreateBitCast(CreateBinOp(join_signs, left, CreateBitCast(y(), integers(bits_))), type_);
    Value* chosen = CreateBinaryIntrinsic(choose, x_, y());
    chosen = CreateSelect(CreateFCmpOEQ(x_, y()), joined, chosen);
    return CreateSelect(CreateFCmpUNO(x_, y()), llvm::ConstantFP::getQNaN(type_), chosen);
  }

  llvm::IntrinsicInst& call_;
  Value* x_;
  llvm::Type* type_;
  unsigned bits_;
};

bool is_hint(const llvm::IntrinsicInst& call) {
  return call.isAssumeLikeIntrinsic() ||
         llvm::is_contained({intrinsic::prefetch, intrinsic::donothing, intrinsic::fake_use,
                             intrinsic::stacksave, intrinsic::stackrestore},
                            call.getIntrinsicID());
}

}  // namespace

void expand_intrinsics(kernel_module& kernel) {
  run_llvm_passes(kernel, "function(expand-reductions)");
  for (llvm::Instruction* instruction : instructions_of(*kernel.entry)) {
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(instruction);
    if (call == nullptr) continue;
    if (Value* value = call->arg_empty() ? nullptr : expander(*call).expand())
      replace(*call, value);
    else if (is_hint(*call))
      replace(*call, call->use_empty() ? nullptr : llvm::PoisonValue::get(call->getType()));
  }
}

void expand_memory_intrinsics(kernel_module& kernel) {
  for (llvm::Instruction* instruction : instructions_of(*kernel.entry))
    if (auto* call = llvm::dyn_cast<llvm::MemIntrinsic>(instruction))
      expand_memory_intrinsic(*call);
}

}  // namespace spoke::spirv
