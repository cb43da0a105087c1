// An integer of an odd width becomes 64-bit limbs, the least significant first, whose bits past the
// width are zero.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/jit/pass_runner.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"
#include "support/error.hpp"

namespace spoke::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;
using limbs = llvm::SmallVector<Value*, 2>;

unsigned width_of(const Value* value) { return value->getType()->getIntegerBitWidth(); }
unsigned limb_count(const Value* value) { return (width_of(value) + 63) / 64; }

bool is_odd(const Value* value) {
  return value->getType()->isIntegerTy() && width_of(value) != 1 &&
         !is_legal_width(width_of(value));
}

class legalizer : llvm::IRBuilder<> {
 public:
  explicit legalizer(llvm::Function& entry) : IRBuilder(entry.getContext()) {}

  void run(llvm::Function& entry) {
    llvm::SmallVector<Instruction*> old;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&entry))
      for (Instruction& instruction : *block)
        if (is_odd(&instruction) || llvm::any_of(instruction.operand_values(), is_odd))
          old.push_back(&instruction);
    for (Instruction* instruction : old) {
      SetInsertPoint(instruction);
      rewrite(*instruction);
    }
    for (Instruction* instruction : old)
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction)) complete(*phi);
    for (Instruction* instruction : old) instruction->dropAllReferences();
    for (Instruction* instruction : old) instruction->eraseFromParent();
  }

 private:
  // Takes an integer of any width, and extends or cuts it to `count` limbs.
  limbs read(Value* value, bool is_signed = false, unsigned count = 0) {
    limbs result;
    if (!is_odd(value)) {
      result = {CreateIntCast(value, getInt64Ty(), is_signed)};
    } else {
      result = limbs_.lookup(value);
      for (unsigned index = result.size(); index < limb_count(value); ++index) {
        const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
        result.push_back(getInt64(constant ? constant->getValue().getRawData()[index] : 0));
      }
      if (const unsigned spare = -width_of(value) % 64; is_signed && spare != 0)
        result.back() = CreateAShr(CreateShl(result.back(), spare), spare);
    }
    if (count > result.size())
      result.resize(count, is_signed ? CreateAShr(result.back(), 63) : getInt64(0));
    else if (count != 0)
      result.truncate(count);
    return result;
  }

  void define(Instruction& instruction, limbs result) {
    if (!is_odd(&instruction))
      return instruction.replaceAllUsesWith(CreateTrunc(result[0], instruction.getType()));
    result.resize(limb_count(&instruction), getInt64(0));
    result.back() = CreateAnd(result.back(), ~0ULL >> (-width_of(&instruction) % 64));
    limbs_[&instruction] = result;
  }

  void complete(llvm::PHINode& phi) {
    for (const auto [value, block] : llvm::zip(phi.incoming_values(), phi.blocks()))
      for (const auto [limb, incoming] : llvm::zip(limbs_[&phi], read(value)))
        llvm::cast<llvm::PHINode>(limb)->addIncoming(incoming, block);
  }

  Value* to_limb(Value* boolean) { return CreateSelect(boolean, getInt64(1), getInt64(0)); }

  limbs add(limbs sum, const limbs& y, Value* carry) {
    for (auto [limb, other] : llvm::zip(sum, y)) {
      Value* partial = CreateAdd(limb, other);
      limb = CreateAdd(partial, carry);
      Value* wrapped = CreateICmpULT(partial, other);
      carry = to_limb(CreateOr(wrapped, CreateICmpULT(limb, partial)));
    }
    return sum;
  }

  limbs multiply(const limbs& x, const limbs& y) {
    limbs product(x.size(), getInt64(0));
    for (unsigned i = 0; i < x.size(); ++i)
      for (unsigned j = 0; i + j < x.size(); ++j) {
        if (x[i] == getInt64(0) || y[j] == getInt64(0)) continue;
        limbs term(x.size(), getInt64(0));
        term[i + j] = CreateMul(x[i], y[j]);
        if (i + j + 1 < x.size())
          term[i + j + 1] = call_opencl(*this, OpenCLLIB::UMul_hi, getInt64Ty(), {x[i], y[j]});
        product = add(product, term, getInt64(0));
      }
    return product;
  }

  limbs shift(unsigned op, const limbs& x, Value* amount) {
    const int count = static_cast<int>(x.size());
    Value* fill = op == Instruction::AShr ? CreateAShr(x.back(), 63) : getInt64(0);
    Value* whole_limbs = CreateLShr(amount, 6);
    Value* bits = CreateAnd(amount, 63);
    Value* other_bits = CreateXor(bits, 63);
    const int direction = op == Instruction::Shl ? -1 : 1;
    const auto source = [&](int index) {
      Value* found = fill;
      for (int step = 0; index >= 0 && index < count; ++step, index += direction)
        found = CreateSelect(CreateICmpEQ(whole_limbs, getInt64(step)), x[index], found);
      return found;
    };
    limbs result;
    for (int index = 0; index < count; ++index) {
      Value* own = source(index);
      Value* next = source(index + direction);
      own = direction < 0 ? CreateShl(own, bits) : CreateLShr(own, bits);
      next = direction < 0 ? CreateLShr(CreateLShr(next, 1), other_bits)
                           : CreateShl(CreateShl(next, 1), other_bits);
      result.push_back(CreateOr(own, next));
    }
    return result;
  }

  limbs compute(llvm::BinaryOperator& instruction) {
    const Instruction::BinaryOps op = instruction.getOpcode();
    const bool is_signed = op == Instruction::SDiv || op == Instruction::SRem;
    limbs x = read(instruction.getOperand(0), is_signed || op == Instruction::AShr);
    limbs y = read(instruction.getOperand(1), is_signed);
    if (x.size() == 1 || instruction.isBitwiseLogicOp()) {
      for (auto [left, right] : llvm::zip(x, y)) left = CreateBinOp(op, left, right);
      return x;
    }
    if (instruction.isShift()) return shift(op, x, y[0]);
    if (op == Instruction::Mul) return multiply(x, y);
    if (op == Instruction::Sub)
      for (Value*& limb : y) limb = CreateNot(limb);
    return add(x, y, getInt64(op == Instruction::Sub ? 1 : 0));
  }

  // The most significant limbs that differ decide.
  Value* compare(llvm::ICmpInst& comparison) {
    const limbs x = read(comparison.getOperand(0), comparison.isSigned());
    const limbs y = read(comparison.getOperand(1), comparison.isSigned());
    Value* result = nullptr;
    for (unsigned index = 0; index < x.size(); ++index) {
      Value* here = CreateICmp(
          index + 1 == x.size() ? comparison.getPredicate() : comparison.getUnsignedPredicate(),
          x[index], y[index]);
      result = index == 0 ? here : CreateSelect(CreateICmpEQ(x[index], y[index]), result, here);
    }
    return result;
  }

  Value* count_bits(llvm::Intrinsic::ID which, Value* value) {
    limbs x = read(value);
    const unsigned spare = -width_of(value) % 64;
    if (which == llvm::Intrinsic::cttz) {
      if (spare != 0) x.back() = CreateOr(x.back(), 1ULL << (64 - spare));
      std::ranges::reverse(x);
    }
    Value* total = getInt64(0);
    for (Value* limb : x) {
      if (which == llvm::Intrinsic::ctpop) {
        total = CreateAdd(total, CreateUnaryIntrinsic(which, limb));
        continue;
      }
      Value* beyond = CreateSelect(CreateIsNull(limb), total, getInt64(0));
      total = CreateAdd(beyond, CreateBinaryIntrinsic(which, limb, getFalse()));
    }
    return which == llvm::Intrinsic::ctlz ? CreateSub(total, getInt64(spare)) : total;
  }

  // Loads or stores the value's bytes, in the largest pieces that there are.
  void access_memory(Instruction& access) {
    const bool is_load = llvm::isa<llvm::LoadInst>(access);
    limbs value = is_load ? limbs(limb_count(&access), getInt64(0)) : read(access.getOperand(0));
    const unsigned bytes = (getLoadStoreType(&access)->getIntegerBitWidth() + 7) / 8;
    for (unsigned at = 0, size = 0; at < bytes; at += size) {
      size = std::min(8U, std::bit_floor(bytes - at));
      Value* address = CreatePtrAdd(getLoadStorePointerOperand(&access), getInt64(at));
      const llvm::Align alignment = commonAlignment(getLoadStoreAlignment(&access), at);
      llvm::Type* type = getIntNTy(size * 8);
      Value*& limb = value[at / 8];
      const unsigned position = at % 8 * 8;
      if (is_load) {
        Value* piece = CreateAlignedLoad(type, address, alignment, access.isVolatile());
        limb = CreateOr(limb, CreateShl(CreateZExt(piece, getInt64Ty()), position));
      } else {
        CreateAlignedStore(CreateTrunc(CreateLShr(limb, position), type), address, alignment,
                           access.isVolatile());
      }
    }
    if (is_load) define(access, value);
  }

  void convert(llvm::CastInst& cast) {
    Value* x = cast.getOperand(0);
    const Instruction::CastOps op = cast.getOpcode();
    if (cast.isIntegerCast())
      define(cast, read(x, op == Instruction::SExt, limb_count(&cast)));
    else if (is_odd(x))
      cast.replaceAllUsesWith(
          CreateCast(op, read(x, op == Instruction::SIToFP)[0], cast.getType()));
    else
      define(cast, {CreateCast(op, x, getInt64Ty())});
  }

  void rewrite(Instruction& instruction) {
    namespace intrinsic = llvm::Intrinsic;
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (auto* arithmetic = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) {
      define(instruction, compute(*arithmetic));
    } else if (auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
      instruction.replaceAllUsesWith(compare(*comparison));
    } else if (instruction.isCast() && !llvm::isa<llvm::BitCastInst>(instruction)) {
      convert(llvm::cast<llvm::CastInst>(instruction));
    } else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) && !instruction.isAtomic()) {
      access_memory(instruction);
    } else if (auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction)) {
      limbs result = read(select->getTrueValue());
      for (auto [limb, other] : llvm::zip(result, read(select->getFalseValue())))
        limb = CreateSelect(select->getCondition(), limb, other);
      define(instruction, result);
    } else if (llvm::isa<llvm::PHINode>(instruction)) {
      for (unsigned index = 0; index < limb_count(&instruction); ++index)
        limbs_[&instruction].push_back(CreatePHI(getInt64Ty(), 2));
    } else if (llvm::isa<llvm::GetElementPtrInst>(instruction)) {
      Instruction* copy = instruction.clone();
      for (llvm::Use& index : copy->operands())
        if (is_odd(index)) index = read(index, true)[0];
      instruction.replaceAllUsesWith(Insert(copy));
    } else if (call && llvm::is_contained({intrinsic::ctlz, intrinsic::cttz, intrinsic::ctpop},
                                          call->getIntrinsicID())) {
      define(instruction, {count_bits(call->getIntrinsicID(), call->getArgOperand(0))});
    } else {
      fail(error_kind::build,
           "it uses '{}' on a value that is not 8, 16, 32 or 64 bits wide, which the device lacks",
           call ? call->getCalledOperand()->getName().str() : instruction.getOpcodeName());
    }
  }

  llvm::DenseMap<Value*, limbs> limbs_;
};

}  // namespace

void legalize_integers(kernel_module& kernel) {
  legalizer(*kernel.entry).run(*kernel.entry);
  run_llvm_passes(kernel, "function(instsimplify,adce)");
}

}  // namespace spoke::spirv
