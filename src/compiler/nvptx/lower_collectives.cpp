// A work-group collective has two levels:
//
//   each warp finds its own total;   barrier;   one lane stores it in the warp's slot;
//   barrier;   each warp combines the slots that it needs
//
// The first barrier lets the readers of the collective before finish with the slots.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/nvptx/passes.hpp"
#include "compiler/nvptx/warp.hpp"
#include "support/ptx_entry.hpp"

namespace spoke::nvptx {
namespace {

class collective_builder {
 public:
  collective_builder(kernel_module& kernel, llvm::CallInst& call)
      : module_(*kernel.module), call_(call), builder_(&call), warp_(builder_, kernel) {}

  // Null for a barrier.
  llvm::Value* build(builtin which) {
    if (which == builtin::shuffle) return warp_.select(argument(0), argument(1));
    if (which == builtin::ballot)
      return builder_.CreateZExt(warp_.ballot(argument(0)), call_.getType());
    if (scope_of(call_) == abi::scope::sub_group || known_warps() == 1) {
      warp_.synchronize();
      return within_warp(which);
    }
    return across_warps(which);
  }

 private:
  llvm::Value* argument(unsigned index) const { return call_.getArgOperand(index); }
  llvm::Constant* identity() const { return identity_of(operation_of(call_), call_.getType()); }

  // Unlike the identity, it leaves a sum of negative zeros negative.
  llvm::Constant* padding() const {
    return call_.getType()->isFloatingPointTy() && operation_of(call_) == abi::operation::add
               ? llvm::ConstantFP::getNegativeZero(call_.getType())
               : identity();
  }

  // 0 if the group's size is not known.
  std::uint64_t known_warps() const {
    const auto* count = llvm::dyn_cast<llvm::ConstantInt>(warp_.warps_in_group());
    return count ? count->getZExtValue() : 0;
  }

  llvm::Value* within_warp(builtin which) {
    if (which == builtin::barrier) return nullptr;
    if (which == builtin::broadcast) return warp_.select(argument(1), argument(2));
    if (which == builtin::reduce) return warp_.reduce(operation_of(call_), argument(1));
    llvm::Value* scan = warp_.inclusive_scan(operation_of(call_), argument(1));
    return which == builtin::inclusive_scan ? scan : warp_.shift_right(scan, identity());
  }

  llvm::Value* across_warps(builtin which) {
    if (which == builtin::barrier) {
      barrier();
      return nullptr;
    }
    if (which == builtin::broadcast) {
      llvm::Value* linear_id = builder_.CreateAdd(
          builder_.CreateMul(warp_.index(), builder_.getInt32(ptx_warp_size)), warp_.lane());
      publish(builder_.CreateICmpEQ(linear_id, argument(2)), builder_.getInt32(0), argument(1));
      return load_slot(builder_.getInt32(0));
    }
    const abi::operation operation = operation_of(call_);
    if (which == builtin::reduce) {
      llvm::Value* total = warp_.reduce(operation, argument(1));
      publish(builder_.CreateIsNull(warp_.lane()), warp_.index(), total);
      return combine_slots(warp_.warps_in_group());
    }
    llvm::Value* scan = warp_.inclusive_scan(operation, argument(1));
    llvm::Value* last_lane = builder_.CreateSub(warp_.members(), builder_.getInt32(1));
    publish(builder_.CreateICmpEQ(warp_.lane(), last_lane), warp_.index(), scan);
    if (which == builtin::exclusive_scan) scan = warp_.shift_right(scan, identity());
    return combine(builder_, operation, combine_slots(warp_.index()), scan);
  }

  void barrier() {
    builder_.CreateIntrinsic(llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all,
                             {builder_.getInt32(0)});
  }

  llvm::Value* slot(llvm::Value* index) {
    constexpr llvm::StringLiteral name = "spoke_collective_slots";
    llvm::GlobalVariable* slots = module_.getNamedGlobal(name);
    if (slots == nullptr) {
      auto* type = llvm::ArrayType::get(builder_.getInt8Ty(), ptx_collective_bytes);
      slots = new llvm::GlobalVariable(module_, type, false, llvm::GlobalValue::InternalLinkage,
                                       llvm::UndefValue::get(type), name, nullptr,
                                       llvm::GlobalValue::NotThreadLocal, shared_space);
      slots->setAlignment(llvm::Align(16));
    }
    return builder_.CreateInBoundsGEP(call_.getType(), slots, index);
  }

  llvm::Value* load_slot(llvm::Value* index) {
    return builder_.CreateLoad(call_.getType(), slot(index));
  }

  void publish(llvm::Value* is_writer, llvm::Value* index, llvm::Value* value) {
    barrier();
    builder_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(is_writer, call_.getIterator(), false));
    builder_.CreateStore(value, slot(index));
    builder_.SetInsertPoint(&call_);
    barrier();
  }

  llvm::Value* slot_or_padding(llvm::Value* index, llvm::Value* count) {
    llvm::Value* value = load_slot(index);
    return builder_.CreateSelect(builder_.CreateICmpULT(index, count), value, padding());
  }

  // Of the first `count` slots. A partial warp has too few lanes to take one slot each, and for a
  // few slots, reading them all is quicker than five shuffles.
  llvm::Value* combine_slots(llvm::Value* count) {
    const abi::operation operation = operation_of(call_);
    if (warp_.is_always_whole() && known_warps() > 8)
      return warp_.reduce(operation, slot_or_padding(warp_.lane(), count));

    llvm::BasicBlock* before = call_.getParent();
    const auto [body_end, index] =
        llvm::SplitBlockAndInsertSimpleForLoop(warp_.warps_in_group(), call_.getIterator());
    llvm::BasicBlock* body = body_end->getParent();
    llvm::PHINode* so_far = llvm::PHINode::Create(call_.getType(), 2, "so_far", body->begin());
    builder_.SetInsertPoint(body_end);
    llvm::Value* total = combine(builder_, operation, so_far, slot_or_padding(index, count));
    so_far->addIncoming(padding(), before);
    so_far->addIncoming(total, body);
    builder_.SetInsertPoint(&call_);
    return total;
  }

  llvm::Module& module_;
  llvm::CallInst& call_;
  llvm::IRBuilder<> builder_;
  warp warp_;
};

}  // namespace

void lower_collectives(kernel_module& kernel) {
  using enum builtin;
  for (const builtin which :
       {barrier, shuffle, ballot, broadcast, reduce, inclusive_scan, exclusive_scan})
    for (llvm::CallInst* call : calls_to(which, *kernel.entry)) {
      if (llvm::Value* result = collective_builder(kernel, *call).build(which))
        call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
}

}  // namespace spoke::nvptx
