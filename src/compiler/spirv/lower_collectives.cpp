#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"

namespace spoke::spirv {
namespace {

using llvm::Value;

std::optional<spv::Op> group_op_for(abi::operation operation, bool is_float) {
  switch (operation) {
    case abi::operation::add:
      return is_float ? spv::OpGroupFAdd : spv::OpGroupIAdd;
    case abi::operation::min:
      return is_float ? spv::OpGroupFMin : spv::OpGroupSMin;
    case abi::operation::max:
      return is_float ? spv::OpGroupFMax : spv::OpGroupSMax;
    case abi::operation::unsigned_min:
      return spv::OpGroupUMin;
    case abi::operation::unsigned_max:
      return spv::OpGroupUMax;
    default:
      return std::nullopt;
  }
}

spv::GroupOperation group_operation_for(builtin which) {
  if (which == builtin::reduce) return spv::GroupOperationReduce;
  return which == builtin::inclusive_scan ? spv::GroupOperationInclusiveScan
                                          : spv::GroupOperationExclusiveScan;
}

class collective_builder : llvm::IRBuilder<> {
 public:
  explicit collective_builder(kernel_module& kernel)
      : llvm::IRBuilder<>(kernel.module->getContext()),
        kernel_(kernel),
        lanes_(kernel.request.sub_group_size) {}

  Value* lower(llvm::CallInst& call, builtin which) {
    SetInsertPoint(&call);
    if (which == builtin::shuffle) return shuffle(call.getArgOperand(0), call.getArgOperand(1));
    if (which == builtin::ballot) return ballot(call.getArgOperand(0));
    const bool is_group = scope_of(call) >= abi::scope::work_group;
    if (which == builtin::barrier) {
      if (is_group) add_barrier(*this, spv::ScopeWorkgroup);
      if (!is_group && lanes_ > 1) add_barrier(*this, sub_group_scope());
      return nullptr;
    }
    Value* value = call.getArgOperand(1);
    if (which == builtin::broadcast)
      return is_group ? group_broadcast(value, call.getArgOperand(2))
                      : broadcast(value, call.getArgOperand(2));
    return is_group ? across_group(which, value, operation_of(call))
                    : across_sub_group(which, value, operation_of(call));
  }

 private:
  spv::Scope sub_group_scope() {
    kernel_.entry->addFnAttr(sub_group_size_attribute, std::to_string(lanes_));
    return spv::ScopeSubgroup;
  }

  Value* lane() { return call_builtin(*this, builtin::sub_group_local_id, getInt32Ty()); }
  Value* sub_group() { return call_builtin(*this, builtin::sub_group_id, getInt32Ty()); }
  Value* linear_id() {
    Value* first = CreateNUWMul(sub_group(), getInt32(lanes_));
    return CreateNUWAdd(first, lane());
  }

  Value* group_size() {
    Value* size = getInt64(1);
    for (unsigned axis = 0; axis < 3; ++axis)
      size =
          CreateMul(size, call_builtin(*this, builtin::local_size, getInt64Ty(), {getInt32(axis)}));
    return CreateTrunc(size, getInt32Ty());
  }

  Value* last_lane() {
    Value* first = CreateMul(sub_group(), getInt32(lanes_));
    Value* members = combine(*this, abi::operation::unsigned_min, CreateSub(group_size(), first),
                             getInt32(lanes_));
    return CreateSub(members, getInt32(1));
  }

  Value* shuffle(Value* value, Value* source) {
    if (lanes_ == 1) return value;
    sub_group_scope();
    return call_op(*this, spv::OpSubgroupShuffleINTEL, value->getType(),
                   {value, CreateAnd(source, lanes_ - 1)});
  }

  Value* broadcast(Value* value, Value* source) {
    if (lanes_ == 1) return value;
    return call_op(*this, spv::OpGroupBroadcast, value->getType(),
                   {getInt32(sub_group_scope()), value, source});
  }

  Value* ballot(Value* predicate) {
    llvm::Type* type = lanes_ <= 32 ? getInt32Ty() : getInt64Ty();
    Value* bit = CreateZExt(predicate, type);
    bit = CreateShl(bit, CreateZExt(lane(), type));
    return CreateZExt(across_sub_group(builtin::reduce, bit, abi::operation::add), getInt64Ty());
  }

  // The value of the member `distance` places earlier, or the identity.
  Value* from_earlier(Value* value, unsigned distance, abi::operation operation) {
    Value* own = lane();
    Value* exists = CreateICmpUGE(own, getInt32(distance));
    Value* found = shuffle(value, CreateSelect(exists, CreateSub(own, getInt32(distance)), own));
    llvm::Constant* identity = identity_of(operation, value->getType());
    return CreateSelect(exists, found, identity);
  }

  Value* across_sub_group(builtin which, Value* value, abi::operation operation) {
    llvm::Type* type = value->getType();
    if (lanes_ == 1) return which == builtin::exclusive_scan ? identity_of(operation, type) : value;
    if (const std::optional<spv::Op> op = group_op_for(operation, type->isFloatingPointTy()))
      return call_op(*this, *op, type,
                     {getInt32(sub_group_scope()), getInt32(group_operation_for(which)), value});
    for (unsigned distance = 1; distance < lanes_; distance *= 2)
      value = combine(*this, operation, from_earlier(value, distance, operation), value);
    if (which == builtin::reduce) return broadcast(value, last_lane());
    return which == builtin::exclusive_scan ? from_earlier(value, 1, operation) : value;
  }

  // Slot 0 holds a result, and slot 1 + n a value of sub-group n. Their places are the same for all
  // types, because one collective may start while members still read the last one's result.
  Value* slot(Value* index) {
    if (slots_ == nullptr) {
      const auto& [x, y, z] = kernel_.request.variant.local_size;
      const std::uint32_t items = x != 0 ? x * y * z : kernel_.request.target.spirv.max_group_size;
      slots_ = add_local_variable(
          kernel_, llvm::ArrayType::get(getInt64Ty(), llvm::divideCeil(items, lanes_) + 1),
          "slots");
    }
    return CreateInBoundsGEP(getInt64Ty(), slots_, CreateZExt(index, getInt64Ty()));
  }

  void only_if(Value* condition, llvm::function_ref<void()> add_body) {
    llvm::Instruction* rest = &*GetInsertPoint();
    SetInsertPoint(llvm::SplitBlockAndInsertIfThen(condition, rest->getIterator(), false));
    add_body();
    SetInsertPoint(rest);
  }

  Value* group_broadcast(Value* value, Value* source) {
    llvm::Type* type = value->getType();
    only_if(CreateICmpEQ(linear_id(), source), [&] { CreateStore(value, slot(getInt32(1))); });
    add_barrier(*this, spv::ScopeWorkgroup);
    Value* result = CreateLoad(type, slot(getInt32(1)));
    add_barrier(*this, spv::ScopeWorkgroup);
    return result;
  }

  // Puts the total in slot 0. For a scan, each sub-group's slot gets the total of the earlier ones.
  void combine_slots(builtin which, llvm::Type* type, abi::operation operation) {
    Value* count = CreateUDiv(CreateAdd(group_size(), getInt32(lanes_ - 1)), getInt32(lanes_));
    Value* total = add_private_variable(*this, type);
    CreateStore(identity_of(operation, type), total);
    llvm::Instruction* after = &*GetInsertPoint();
    const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(count, after->getIterator());
    SetInsertPoint(body);
    Value* address = slot(CreateNUWAdd(index, getInt32(1)));
    Value* earlier = CreateLoad(type, total);
    CreateStore(combine(*this, operation, earlier, CreateLoad(type, address)), total);
    if (which != builtin::reduce) CreateStore(earlier, address);
    SetInsertPoint(after);
    Value* result = CreateLoad(type, total);
    CreateStore(result, slot(getInt32(0)));
  }

  Value* across_group(builtin which, Value* value, abi::operation operation) {
    llvm::Type* type = value->getType();
    if (const std::optional<spv::Op> op = group_op_for(operation, type->isFloatingPointTy());
        op && has_intel_extensions(kernel_.request)) {
      llvm::CallInst* result =
          call_op(*this, *op, type,
                  {getInt32(spv::ScopeWorkgroup), getInt32(group_operation_for(which)), value});
      add_barrier(*this, spv::ScopeWorkgroup);  // the instruction orders no memory
      return result;
    }
    Value* own = across_sub_group(which, value, operation);
    Value* through_own =
        which == builtin::exclusive_scan ? combine(*this, operation, own, value) : own;
    Value* address = slot(CreateNUWAdd(sub_group(), getInt32(1)));
    Value* writer = which == builtin::reduce ? getInt32(0) : last_lane();
    only_if(CreateICmpEQ(lane(), writer), [&] { CreateStore(through_own, address); });
    add_barrier(*this, spv::ScopeWorkgroup);
    only_if(CreateIsNull(linear_id()), [&] { combine_slots(which, type, operation); });
    add_barrier(*this, spv::ScopeWorkgroup);
    // No collective writes to slot 0 before its first barrier, so a reduction needs no third.
    if (which == builtin::reduce) return CreateLoad(type, slot(getInt32(0)));
    Value* earlier = CreateLoad(type, address);
    add_barrier(*this, spv::ScopeWorkgroup);
    return combine(*this, operation, earlier, own);
  }

  kernel_module& kernel_;
  unsigned lanes_;
  llvm::GlobalVariable* slots_ = nullptr;
};

}  // namespace

void lower_collectives(kernel_module& kernel) {
  collective_builder builder(kernel);
  for (llvm::Instruction* instruction : instructions_of(*kernel.entry))
    if (const std::optional<builtin> which = builtin_of(*instruction);
        which && *which >= builtin::barrier && *which <= builtin::exclusive_scan)
      replace(*instruction, builder.lower(llvm::cast<llvm::CallInst>(*instruction), *which));
}

}  // namespace spoke::spirv
