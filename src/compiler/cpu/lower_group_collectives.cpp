#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/cpu/group_memory.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/ir/builtins.hpp"

namespace spoke::cpu {
namespace {

class collective_lowering {
 public:
  collective_lowering(kernel_module& kernel, llvm::CallInst& call)
      : kernel_(kernel),
        call_(call),
        builder_(&call),
        type_(call.getType()),
        value_(call.getArgOperand(1)),
        width_(plan_of(*kernel.entry).width),
        sub_group_(call_builtin(builder_, builtin::sub_group_id, builder_.getInt32Ty())),
        is_first_(builder_.CreateIsNull(sub_group_)) {}

  // Sub-groups accumulate lane by lane; only the total crosses lanes.
  llvm::Value* reduce() {
    const abi::operation operation = operation_of(call_);
    llvm::Value* lane = call_builtin(builder_, builtin::sub_group_local_id, builder_.getInt32Ty());
    llvm::Value* partial = builder_.CreateGEP(type_, reserve(width_),
                                              builder_.CreateZExt(lane, builder_.getInt64Ty()));
    llvm::Value* sum = combine(builder_, operation, builder_.CreateLoad(type_, partial), value_);
    builder_.CreateStore(builder_.CreateSelect(is_first_, value_, sum), partial);
    return publish([&] {
      return in_sub_group(builtin::reduce, builder_.CreateLoad(type_, partial),
                          call_.getArgOperand(2));
    });
  }

  llvm::Value* broadcast() {
    llvm::Value* source = call_.getArgOperand(2);
    llvm::Value* width = builder_.getInt32(width_);
    llvm::Value* slot = reserve(1);
    when(builder_.CreateICmpEQ(sub_group_, builder_.CreateUDiv(source, width)), [&] {
      builder_.CreateStore(
          in_sub_group(builtin::broadcast, value_, builder_.CreateURem(source, width)), slot);
    });
    return publish([&] { return builder_.CreateLoad(type_, slot); });
  }

  llvm::Value* scan(builtin which) {
    const abi::operation operation = operation_of(call_);
    llvm::Value* slot = reserve(1);
    llvm::Value* carry = builder_.CreateSelect(is_first_, identity_of(operation, type_),
                                               builder_.CreateLoad(type_, slot));
    llvm::Value* result =
        combine(builder_, operation, carry, in_sub_group(which, value_, call_.getArgOperand(2)));
    llvm::Value* inclusive =
        which == builtin::inclusive_scan ? result : combine(builder_, operation, result, value_);
    // Only the last sub-group can lack a last lane, and nothing reads its carry.
    builder_.CreateStore(in_sub_group(builtin::broadcast, inclusive, builder_.getInt32(width_ - 1)),
                         slot);
    barrier();
    return result;
  }

 private:
  llvm::Value* scope(abi::scope which) { return builder_.getInt32(static_cast<unsigned>(which)); }

  llvm::Value* reserve(std::uint64_t count) {
    return reserve_group_memory(kernel_, builder_, count * type_->getScalarSizeInBits() / 8);
  }

  llvm::Value* in_sub_group(builtin which, llvm::Value* value, llvm::Value* last_argument) {
    return call_builtin(builder_, which, type_,
                        {scope(abi::scope::sub_group), value, last_argument});
  }

  void barrier() {
    call_builtin(builder_, builtin::barrier, builder_.getVoidTy(), {scope(abi::scope::work_group)});
  }

  void when(llvm::Value* condition, llvm::function_ref<void()> body) {
    builder_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(condition, call_.getIterator(), false));
    body();
    builder_.SetInsertPoint(&call_);
  }

  // The first sub-group moves the result aside, because it may reach this collective again before
  // the others have read it.
  llvm::Value* publish(llvm::function_ref<llvm::Value*()> compute) {
    llvm::Value* result = reserve(1);
    barrier();
    when(is_first_, [&] { builder_.CreateStore(compute(), result); });
    return builder_.CreateLoad(type_, result);
  }

  kernel_module& kernel_;
  llvm::CallInst& call_;
  llvm::IRBuilder<> builder_;
  llvm::Type* type_;
  llvm::Value* value_;
  unsigned width_;
  llvm::Value* sub_group_;
  llvm::Value* is_first_;
};

}  // namespace

void lower_group_collectives(kernel_module& kernel) {
  const vector_plan plan = plan_of(*kernel.entry);
  if (plan.width == 1) return;
  const bool is_one_vector = vectors_per_group(plan, kernel.request.variant) == 1;
  for (const builtin which : {builtin::barrier, builtin::broadcast, builtin::reduce,
                              builtin::inclusive_scan, builtin::exclusive_scan}) {
    for (llvm::CallInst* call : calls_to(which, *kernel.entry)) {
      if (scope_of(*call) != abi::scope::work_group) continue;
      if (is_one_vector) {
        call->setArgOperand(0,
                            llvm::ConstantInt::get(call->getArgOperand(0)->getType(),
                                                   static_cast<unsigned>(abi::scope::sub_group)));
        continue;
      }
      if (which == builtin::barrier) continue;
      collective_lowering lowering(kernel, *call);
      call->replaceAllUsesWith(which == builtin::reduce      ? lowering.reduce()
                               : which == builtin::broadcast ? lowering.broadcast()
                                                             : lowering.scan(which));
      call->eraseFromParent();
    }
  }
}

}  // namespace spoke::cpu
