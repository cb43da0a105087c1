#include "compiler/cpu/group_memory.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/ir/builtins.hpp"
#include "support/cpu_entry.hpp"

namespace spoke::cpu {
namespace {

// Each work-item has one slot. Between two barriers, work-items run in the order of their ids.
class emulation {
 public:
  emulation(llvm::CallInst& call, abi::scope scope, llvm::Value* slots, unsigned sub_group_size)
      : builder_(&call), scope_(scope), slots_(slots) {
    llvm::Type* id_type = builder_.getInt32Ty();
    llvm::Value* sub_group_start = builder_.CreateMul(
        call_builtin(builder_, builtin::sub_group_id, id_type), builder_.getInt32(sub_group_size));
    lane_ = call_builtin(builder_, builtin::sub_group_local_id, id_type);
    self_ = builder_.CreateAdd(sub_group_start, lane_);
    const bool is_group = scope == abi::scope::work_group;
    first_ = is_group ? builder_.getInt32(0) : sub_group_start;
    member_mask_ = (is_group ? cpu_max_group_size : sub_group_size) - 1;
  }

  llvm::Value* read_from(llvm::Value* value, llvm::Value* source) {
    builder_.CreateStore(value, slot(self_));
    return read_slot(value->getType(),
                     builder_.CreateAdd(first_, builder_.CreateAnd(source, member_mask_)));
  }

  llvm::Value* ballot(llvm::Value* predicate) {
    llvm::Type* type = builder_.getInt64Ty();
    return accumulate(
        builtin::reduce, abi::operation::bit_or,
        builder_.CreateShl(builder_.CreateZExt(predicate, type), builder_.CreateZExt(lane_, type)));
  }

  llvm::Value* accumulate(builtin which, abi::operation operation, llvm::Value* value) {
    llvm::Type* type = value->getType();
    barrier();  // so that they arrive in order
    llvm::Value* before =
        builder_.CreateSelect(builder_.CreateICmpEQ(self_, first_), identity_of(operation, type),
                              builder_.CreateLoad(type, slot(first_)));
    llvm::Value* after = combine(builder_, operation, before, value);
    builder_.CreateStore(after, slot(first_));
    llvm::Value* total = read_slot(type, first_);
    if (which == builtin::reduce) return total;
    return which == builtin::inclusive_scan ? after : before;
  }

 private:
  llvm::Value* slot(llvm::Value* item) {
    return builder_.CreateGEP(builder_.getInt64Ty(), slots_, item);
  }

  llvm::Value* read_slot(llvm::Type* type, llvm::Value* item) {
    barrier();
    llvm::Value* value = builder_.CreateLoad(type, slot(item));
    barrier();
    return value;
  }

  void barrier() {
    call_builtin(builder_, builtin::barrier, builder_.getVoidTy(),
                 {builder_.getInt32(static_cast<unsigned>(scope_))});
  }

  llvm::IRBuilder<> builder_;
  abi::scope scope_;
  llvm::Value* slots_;
  llvm::Value* lane_;
  llvm::Value* self_;
  llvm::Value* first_;
  unsigned member_mask_;
};

llvm::Value* emulate(emulation& items, builtin which, const llvm::CallInst& call) {
  switch (which) {
    case builtin::shuffle:
      return items.read_from(call.getArgOperand(0), call.getArgOperand(1));
    case builtin::broadcast:
      return items.read_from(call.getArgOperand(1), call.getArgOperand(2));
    case builtin::ballot:
      return items.ballot(call.getArgOperand(0));
    default:
      return items.accumulate(which, operation_of(call), call.getArgOperand(1));
  }
}

}  // namespace

void emulate_collectives(kernel_module& kernel) {
  if (plan_of(*kernel.entry).width != 1) return;
  // One set for each scope: a sub-group may reach a work-group collective while another is still
  // in a collective of its own.
  llvm::SmallDenseMap<unsigned, llvm::Value*> slots_by_scope;
  for (const builtin which : {builtin::shuffle, builtin::ballot, builtin::broadcast,
                              builtin::reduce, builtin::inclusive_scan, builtin::exclusive_scan}) {
    for (llvm::CallInst* call : calls_to(which, *kernel.entry)) {
      const abi::scope scope =
          which >= builtin::broadcast ? scope_of(*call) : abi::scope::sub_group;
      llvm::Value*& slots = slots_by_scope[static_cast<unsigned>(scope)];
      if (slots == nullptr) {
        llvm::IRBuilder<> builder(&*kernel.entry->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        slots = reserve_group_memory(kernel, builder, cpu_max_group_size * sizeof(std::uint64_t));
      }
      emulation items(*call, scope, slots, kernel.request.sub_group_size);
      call->replaceAllUsesWith(emulate(items, which, *call));
      call->eraseFromParent();
    }
  }
}

}  // namespace spoke::cpu
