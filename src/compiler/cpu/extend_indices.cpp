#include <llvm/IR/InstIterator.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/cpu/shape_analysis.hpp"

namespace spoke::cpu {
namespace {

using llvm::Instruction;

// Rebuilds strided arithmetic in 64 bits, next to the original.
class extender {
 public:
  extender(const shape_analysis& shapes, bool is_signed) : shapes_(shapes), is_signed_(is_signed) {}

  bool can_extend(const llvm::Value* value) const {
    llvm::SmallPtrSet<const llvm::Value*, 16> seen;
    return can_extend(value, seen);
  }

  // `before` is a place where `value` is available.
  llvm::Value* extend(llvm::Value* value, Instruction* before) {
    llvm::IRBuilder<> builder(before);
    llvm::Type* wide = builder.getInt64Ty();
    if (shapes_.of(value).is_uniform()) return builder.CreateIntCast(value, wide, is_signed_);
    if (llvm::Value* done = extended_.lookup(value)) return done;
    auto* narrow = llvm::cast<Instruction>(value);
    builder.SetInsertPoint(narrow);
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(narrow)) {
      llvm::PHINode* result = builder.CreatePHI(wide, phi->getNumIncomingValues());
      extended_[phi] = result;
      for (auto [incoming, from] : llvm::zip(phi->incoming_values(), phi->blocks()))
        result->addIncoming(extend(incoming, from->getTerminator()), from);
      return result;
    }
    llvm::Value* result = narrow->getOperand(0);
    if (const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(narrow)) {
      llvm::Value* left = extend(narrow->getOperand(0), narrow);
      llvm::Value* right = extend(narrow->getOperand(1), narrow);
      const auto opcode = operation->getOpcode();
      result =
          builder.CreateBinOp(opcode == Instruction::Or ? Instruction::Add : opcode, left, right);
    }
    return extended_[narrow] = result;
  }

 private:
  bool can_extend(const llvm::Value* value, llvm::SmallPtrSetImpl<const llvm::Value*>& seen) const {
    if (shapes_.of(value).is_uniform() || !seen.insert(value).second) return true;
    const auto* narrow = llvm::dyn_cast<Instruction>(value);
    if (narrow == nullptr || shapes_.of(value).is_varying()) return false;
    if (llvm::isa<llvm::TruncInst>(narrow))
      return cannot_wrap(*narrow) && narrow->getOperand(0)->getType()->isIntegerTy(64);
    const auto* disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(narrow);
    const bool distributes =
        llvm::isa<llvm::PHINode>(narrow) || (disjoint && disjoint->isDisjoint()) ||
        (llvm::isa<llvm::OverflowingBinaryOperator>(narrow) && cannot_wrap(*narrow));
    return distributes && llvm::all_of(narrow->operands(), [&](const llvm::Value* operand) {
             return can_extend(operand, seen);
           });
  }

  bool cannot_wrap(const Instruction& narrow) const {
    return is_signed_ ? narrow.hasNoSignedWrap() : narrow.hasNoUnsignedWrap();
  }

  const shape_analysis& shapes_;
  bool is_signed_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> extended_;
};

}  // namespace

void extend_indices(kernel_module& kernel) {
  const unsigned width = plan_of(*kernel.entry).width;
  if (width == 1) return;
  const flow_graph graph(*kernel.entry);
  const shape_analysis shapes = analyze_lanes(graph, width);
  extender as_signed(shapes, true);
  extender as_unsigned(shapes, false);
  llvm::SmallVector<std::pair<Instruction*, extender*>> work;
  for (Instruction& cast : llvm::instructions(kernel.entry)) {
    if (!llvm::isa<llvm::SExtInst, llvm::ZExtInst>(cast) || !cast.getType()->isIntegerTy(64) ||
        !shapes.of(&cast).is_varying())
      continue;
    const bool is_zext = llvm::isa<llvm::ZExtInst>(cast);
    if ((!is_zext || cast.hasNonNeg()) && as_signed.can_extend(cast.getOperand(0)))
      work.emplace_back(&cast, &as_signed);
    else if (is_zext && as_unsigned.can_extend(cast.getOperand(0)))
      work.emplace_back(&cast, &as_unsigned);
  }
  for (const auto& [cast, how] : work)
    cast->replaceAllUsesWith(how->extend(cast->getOperand(0), cast));
}

}  // namespace spoke::cpu
