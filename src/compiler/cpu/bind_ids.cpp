#include <array>
#include <cstddef>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/cpu/group_memory.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/ir/builtins.hpp"
#include "support/cpu_entry.hpp"
#include "support/error.hpp"

namespace spoke::cpu {
namespace {

using triple = std::array<llvm::Value*, 3>;

void bound(llvm::Argument* value, std::uint64_t least, std::uint64_t end) {
  value->addAttr(llvm::Attribute::get(value->getContext(), llvm::Attribute::Range,
                                      llvm::ConstantRange({64, least}, {64, end})));
}

llvm::Function* create_item_function(kernel_module& kernel, const vector_plan& plan) {
  constexpr std::array<const char*, parameter_count> names = {
      "closure", "frame", "local_memory", "workspace", "lane", "active_lanes", "vector", "x",
      "y",       "z"};
  llvm::IRBuilder<> builder(kernel.module->getContext());
  llvm::SmallVector<llvm::Type*> types(parameter_count, builder.getInt64Ty());
  std::fill_n(types.begin(), static_cast<unsigned>(parameter::lane), builder.getPtrTy());
  llvm::Function* item =
      create_successor(kernel, llvm::FunctionType::get(builder.getVoidTy(), types, false));
  for (llvm::Argument& value : item->args()) value.setName(names[value.getArgNo()]);

  item->addDereferenceableParamAttr(static_cast<unsigned>(parameter::frame), sizeof(cpu_frame));
  bound(argument(*item, parameter::lane), 0, plan.width);
  bound(argument(*item, parameter::active_lanes), 1, plan.width + 1);
  const unsigned vectors = vectors_per_group(plan, kernel.request.variant);
  bound(argument(*item, parameter::vector), 0,
        vectors != 0 ? vectors : cpu_max_group_size / plan.width);
  if (kernel.request.variant.small_indices)
    for (const parameter id : {parameter::x, parameter::y, parameter::z})
      bound(argument(*item, id), 0, small_index_limit);

  item->splice(item->begin(), kernel.entry);
  kernel.entry->getArg(0)->replaceAllUsesWith(argument(*item, parameter::closure));
  replace_entry(kernel, item);
  return item;
}

// Every id and size, computed at the top of the item function. What goes unused is deleted later.
class bindings {
 public:
  bindings(llvm::Function& item, const compile_request& request, const vector_plan& plan)
      : item_(item),
        request_(request),
        builder_(&*item.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()),
        sizes_{builder_, request.variant, get(parameter::frame)},
        lane_(plan.width == 1 ? static_cast<llvm::Value*>(builder_.getInt64(0))
                              : get(parameter::lane)),
        outer_{get(parameter::x), get(parameter::y), get(parameter::z)} {
    if (kind_of(item, request.variant) == launch_kind::nd_range)
      bind_group(plan);
    else
      bind_range();
  }

  // Null for the built-ins that later passes lower.
  llvm::Value* value_of(const llvm::CallInst& call, builtin which) {
    if (which >= builtin::barrier) return nullptr;
    const bool needs_group = which >= builtin::local_id && which <= builtin::local_memory;
    if (needs_group && linear_ == nullptr && which != builtin::local_memory)
      fail(error_kind::build,
           "it asks about its work-group, but was not launched over an nd_range");
    switch (which) {
      case builtin::global_id:
        return global_[axis_of(call)];
      case builtin::global_size:
        return sizes_.global(axis_of(call));
      case builtin::local_id:
        return local_[axis_of(call)];
      case builtin::local_size:
        return sizes_.local(axis_of(call));
      case builtin::group_id:
        return outer_[axis_of(call)];
      case builtin::group_count:
        return sizes_.groups(axis_of(call));
      case builtin::sub_group_id:
        return narrow(sub_group_);
      case builtin::sub_group_local_id:
        return narrow(sub_group_member_);
      case builtin::sub_group_max_size:
        return builder_.getInt32(request_.sub_group_size);
      case builtin::local_memory:
        return get(parameter::local_memory);
      case builtin::scratch_memory:
        return load_from_frame(builder_, get(parameter::frame), offsetof(cpu_frame, scratch),
                               builder_.getPtrTy());
      default:
        return builder_.getTrue();  // on_device
    }
  }

 private:
  llvm::Value* get(parameter which) const { return argument(item_, which); }

  llvm::Value* narrow(llvm::Value* value) {
    return builder_.CreateTrunc(value, builder_.getInt32Ty(), "", true, true);
  }

  llvm::Value* add(llvm::Value* left, llvm::Value* right) {
    return builder_.CreateAdd(left, right, "", true, request_.variant.small_indices);
  }

  llvm::Value* multiply(llvm::Value* left, llvm::Value* right) {
    return builder_.CreateMul(left, right, "", true, request_.variant.small_indices);
  }

  triple split(llvm::Value* linear, llvm::Value* row, llvm::Value* columns) {
    triple ids = {linear, builder_.getInt64(0), builder_.getInt64(0)};
    for (unsigned axis = 0; axis + 1 < request_.variant.dimensions; ++axis) {
      llvm::Value* size = axis == 0 ? row : columns;
      ids[axis + 1] = builder_.CreateUDiv(ids[axis], size);
      ids[axis] = builder_.CreateURem(ids[axis], size);
    }
    return ids;
  }

  void bind_range() {
    global_ = {add(outer_[0], lane_), outer_[1], outer_[2]};
    if (request_.variant.short_rows)
      global_ = split(global_[0], sizes_.global(0), sizes_.global(1));
  }

  void bind_group(const vector_plan& plan) {
    llvm::Value* vector = get(parameter::vector);
    llvm::Value* width = builder_.getInt64(plan.width);
    linear_ = add(multiply(vector, width), lane_);
    if (plan.vectors_per_row != 0) {
      local_ = split(vector, builder_.getInt64(plan.vectors_per_row), sizes_.local(1));
      local_[0] = add(multiply(local_[0], width), lane_);
    } else {
      local_ = split(linear_, sizes_.local(0), sizes_.local(1));
    }
    for (unsigned axis = 0; axis < 3; ++axis)
      global_[axis] = add(multiply(outer_[axis], sizes_.local(axis)), local_[axis]);

    llvm::Value* size = builder_.getInt64(request_.sub_group_size);
    const bool is_sub_group = plan.width == request_.sub_group_size;
    sub_group_ = is_sub_group ? vector : builder_.CreateUDiv(linear_, size);
    sub_group_member_ = is_sub_group ? lane_ : builder_.CreateURem(linear_, size);
  }

  llvm::Function& item_;
  const compile_request& request_;
  llvm::IRBuilder<> builder_;
  launch_sizes sizes_;
  llvm::Value* lane_;
  triple outer_;
  triple global_{};
  triple local_{};
  llvm::Value* linear_ = nullptr;
  llvm::Value* sub_group_ = nullptr;
  llvm::Value* sub_group_member_ = nullptr;
};

void lower_failure(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  llvm::Value* field = builder.CreateInBoundsPtrAdd(argument(*call.getFunction(), parameter::frame),
                                                    builder.getInt64(offsetof(cpu_frame, failure)));
  builder.CreateStore(call.getArgOperand(0), field)->setAtomic(llvm::AtomicOrdering::Monotonic);
  llvm::BasicBlock* block = call.getParent();
  llvm::changeToUnreachable(&call);
  block->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(block);
  builder.CreateRetVoid();
}

void lower_local_test(llvm::CallInst& call) {
  const llvm::Function& item = *call.getFunction();
  llvm::IRBuilder<> builder(&call);
  llvm::Value* bytes = load_from_frame(builder, argument(item, parameter::frame),
                                       offsetof(cpu_frame, local_bytes), builder.getInt64Ty());
  call.replaceAllUsesWith(
      points_into(builder, call.getArgOperand(0), argument(item, parameter::local_memory), bytes));
  call.eraseFromParent();
}

// Lets a captured value be read again after a barrier, instead of being kept across it.
void mark_closure_invariant(llvm::Function& item) {
  for (llvm::Instruction& instruction : llvm::instructions(item))
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
        load &&
        llvm::getUnderlyingObject(load->getPointerOperand()) == argument(item, parameter::closure))
      load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                        llvm::MDNode::get(item.getContext(), {}));
}

}  // namespace

void bind_ids(kernel_module& kernel) {
  const vector_plan plan = plan_of(*kernel.entry);
  llvm::Function& item = *create_item_function(kernel, plan);
  llvm::SmallVector<std::pair<llvm::CallInst*, llvm::Value*>> replacements;
  bindings ids(item, kernel.request, plan);
  for (llvm::Instruction& instruction : llvm::instructions(item)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr) continue;
    if (call->getCalledOperand()->getName() == workspace_placeholder)
      replacements.emplace_back(call, argument(item, parameter::workspace));
    else if (const std::optional<builtin> which = builtin_of(*call))
      if (llvm::Value* value = ids.value_of(*call, *which)) replacements.emplace_back(call, value);
  }
  for (const auto& [call, value] : replacements) {
    call->replaceAllUsesWith(value);
    call->eraseFromParent();
  }
  for (llvm::CallInst* call : llvm::reverse(calls_to(builtin::fail, item))) lower_failure(*call);
  for (llvm::CallInst* call : calls_to(builtin::is_local, item)) lower_local_test(*call);
  mark_closure_invariant(item);
}

}  // namespace spoke::cpu
