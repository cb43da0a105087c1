#include <fmt/core.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"
#include "support/spirv_entry.hpp"

namespace spoke::spirv {
namespace {

class id_builder : llvm::IRBuilder<> {
 public:
  id_builder(const kernel_module& kernel, llvm::CallInst& call)
      : llvm::IRBuilder<>(&call),
        call_(call),
        request_(kernel.request),
        is_flat_(kernel.properties.flat_groups != 0) {}

  // Null if the built-in is for another step.
  llvm::Value* lower(builtin which) {
    const bool has_sub_groups = request_.sub_group_size > 1;
    switch (which) {
      case builtin::global_id:
        return global_id(axis_of(call_));
      case builtin::global_size:
        return size_in_frame(offsetof(spirv_frame, global_size), axis_of(call_));
      case builtin::local_id:
        return local_id(axis_of(call_));
      case builtin::local_size:
        return local_size(axis_of(call_));
      case builtin::group_id:
        return read_variable(*this, spv::BuiltInWorkgroupId, axis_of(call_));
      case builtin::group_count:
        return read_variable(*this, spv::BuiltInNumWorkgroups, axis_of(call_));
      case builtin::sub_group_id:
        return has_sub_groups ? read_variable(*this, spv::BuiltInSubgroupId) : linear_local_id();
      case builtin::sub_group_local_id:
        if (!has_sub_groups) return getInt32(0);
        return read_variable(*this, spv::BuiltInSubgroupLocalInvocationId);
      case builtin::local_memory:
        if (request_.variant.kind != launch_kind::nd_range)
          return llvm::Constant::getNullValue(getPtrTy());
        return CreateAddrSpaceCast(call_.getFunction()->getArg(spirv_local_parameter), getPtrTy());
      case builtin::is_local:
        if (request_.variant.kind != launch_kind::nd_range) return getFalse();
        return points_into(*this, call_.getArgOperand(0), lower(builtin::local_memory),
                           size_in_frame(offsetof(spirv_frame, local_bytes), 0));
      case builtin::scratch_memory:
        return CreateAddrSpaceCast(
            load_from_frame(*this, getPtrTy(global_space), offsetof(spirv_frame, scratch)),
            getPtrTy());
      default:
        return nullptr;
    }
  }

 private:
  llvm::Value* size_in_frame(std::size_t offset, unsigned axis) {
    return load_from_frame(*this, getInt64Ty(), offset + axis * sizeof(std::uint64_t));
  }

  llvm::Value* local_size(unsigned axis) {
    if (axis >= request_.variant.dimensions) return getInt64(1);
    if (const std::uint32_t known = request_.variant.local_size[axis]) return getInt64(known);
    return is_flat_ ? size_in_frame(offsetof(spirv_frame, local_size), axis)
                    : read_variable(*this, spv::BuiltInWorkgroupSize, axis);
  }

  llvm::Value* local_id(unsigned axis) {
    if (axis >= request_.variant.dimensions) return getInt64(0);
    if (!is_flat_) return read_variable(*this, spv::BuiltInLocalInvocationId, axis);
    const auto narrow = [&](llvm::Value* value) { return CreateTrunc(value, getInt32Ty()); };
    llvm::Value* id = narrow(read_variable(*this, spv::BuiltInLocalInvocationId, 0));
    for (unsigned inner = 0; inner < axis; ++inner) id = CreateUDiv(id, narrow(local_size(inner)));
    return CreateZExt(CreateURem(id, narrow(local_size(axis))), getInt64Ty());
  }

  llvm::Value* global_id(unsigned axis) {
    if (!is_flat_) return read_variable(*this, spv::BuiltInGlobalInvocationId, axis);
    llvm::Value* group = read_variable(*this, spv::BuiltInWorkgroupId, axis);
    llvm::Value* first = CreateNUWMul(group, local_size(axis));
    return CreateNUWAdd(first, local_id(axis));
  }

  llvm::Value* linear_local_id() {
    llvm::Value* id = getInt64(0);
    for (unsigned axis = request_.variant.dimensions; axis-- != 0;) {
      id = CreateNUWMul(id, local_size(axis));
      id = CreateNUWAdd(id, local_id(axis));
    }
    return CreateTrunc(id, getInt32Ty());
  }

  llvm::CallInst& call_;
  const compile_request& request_;
  bool is_flat_;
};

void keep_range(const llvm::CallInst& from, llvm::Value& to) {
  const std::optional<llvm::ConstantRange> range = from.getRange();
  if (!range) return;
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&to)) call->addRangeRetAttr(*range);
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&to))
    load->setMetadata(
        llvm::LLVMContext::MD_range,
        llvm::MDBuilder(to.getContext()).createRange(range->getLower(), range->getUpper()));
}

// A driver may start a new sub-group with each row, where Spoke's run on across rows.
void choose_group_shape(kernel_module& kernel) {
  llvm::Function& entry = *kernel.entry;
  const kernel_variant& variant = kernel.request.variant;
  const std::uint32_t lanes = kernel.request.sub_group_size;
  if (lanes > 1 && (!calls_to(builtin::sub_group_id, entry).empty() ||
                    !calls_to(builtin::sub_group_local_id, entry).empty()))
    entry.addFnAttr(sub_group_size_attribute, std::to_string(lanes));
  if (variant.kind != launch_kind::nd_range) return;

  auto [x, y, z] = variant.local_size;
  if (entry.hasFnAttribute(sub_group_size_attribute) && variant.dimensions > 1 &&
      (x == 0 || x % lanes != 0)) {
    kernel.properties.flat_groups = 1;
    x *= std::exchange(y, 1) * std::exchange(z, 1);
  }
  if (x != 0) entry.addFnAttr(group_size_attribute, fmt::format("{},{},{}", x, y, z));
}

}  // namespace

void lower_ids(kernel_module& kernel) {
  choose_group_shape(kernel);
  for (llvm::Instruction* instruction : instructions_of(*kernel.entry)) {
    const std::optional<builtin> which = builtin_of(*instruction);
    if (!which) continue;
    auto& call = llvm::cast<llvm::CallInst>(*instruction);
    if (llvm::Value* value = id_builder(kernel, call).lower(*which)) {
      keep_range(call, *value);
      replace(call, value);
    }
  }
}

void assume_small_ids(kernel_module& kernel) {
  if (!kernel.request.variant.small_indices || !has_intel_extensions(kernel.request)) return;
  for (llvm::Instruction* id : instructions_of(*kernel.entry)) {
    const std::optional<spirv_call> call = spirv_call_of(*id);
    if (!call || call->kind != call_kind::variable ||
        !llvm::is_contained({spv::BuiltInGlobalInvocationId, spv::BuiltInLocalInvocationId},
                            call->number))
      continue;
    llvm::IRBuilder<> builder(id->getNextNode());
    call_op(builder, spv::OpAssumeTrueKHR, builder.getVoidTy(),
            {builder.CreateICmpULT(id, builder.getInt64(1U << 31U))});
  }
}

}  // namespace spoke::spirv
