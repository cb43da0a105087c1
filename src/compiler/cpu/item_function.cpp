#include "compiler/cpu/item_function.hpp"

#include <cstddef>

#include "support/cpu_entry.hpp"
#include "support/error.hpp"

namespace spoke::cpu {
namespace {

constexpr llvm::StringLiteral width_key = "spoke-width";
constexpr llvm::StringLiteral row_key = "spoke-vectors-per-row";
constexpr llvm::StringLiteral partial_key = "spoke-partial-vectors";
constexpr llvm::StringLiteral dissolved_key = "spoke-dissolves-groups";
constexpr llvm::StringLiteral axis_key = "spoke-lane-axis";
constexpr llvm::StringLiteral bands_key = "spoke-in-bands";
constexpr llvm::StringLiteral transient_key = "spoke.transient";

llvm::Value* size_on_axis(const launch_sizes& sizes, std::size_t field, unsigned axis) {
  if (axis >= sizes.variant.dimensions) return sizes.builder.getInt64(1);
  return load_from_frame(sizes.builder, sizes.frame, field + axis * sizeof(std::uint64_t),
                         sizes.builder.getInt64Ty());
}

}  // namespace

vector_plan plan_of(const llvm::Function& function) {
  return {static_cast<unsigned>(function.getFnAttributeAsParsedInteger(width_key, 1)),
          static_cast<unsigned>(function.getFnAttributeAsParsedInteger(row_key, 0)),
          function.hasFnAttribute(partial_key)};
}

void set_plan(llvm::Function& function, const vector_plan& plan) {
  function.addFnAttr(width_key, std::to_string(plan.width));
  if (plan.vectors_per_row != 0) function.addFnAttr(row_key, std::to_string(plan.vectors_per_row));
  if (plan.has_partial_vectors) function.addFnAttr(partial_key);
}

traversal traversal_of(const llvm::Function& function) {
  return {function.hasFnAttribute(dissolved_key),
          static_cast<unsigned>(function.getFnAttributeAsParsedInteger(axis_key, 0)),
          function.hasFnAttribute(bands_key)};
}

void set_traversal(llvm::Function& function, const traversal& order) {
  if (order.dissolves_groups) function.addFnAttr(dissolved_key);
  if (order.lane_axis != 0) function.addFnAttr(axis_key, std::to_string(order.lane_axis));
  if (order.in_bands) function.addFnAttr(bands_key);
}

launch_kind kind_of(const llvm::Function& function, const kernel_variant& variant) {
  return traversal_of(function).dissolves_groups ? launch_kind::range : variant.kind;
}

unsigned vectors_per_group(const vector_plan& plan, const kernel_variant& variant) {
  const auto [row, columns, layers] = variant.local_size;
  if (plan.vectors_per_row != 0) return plan.vectors_per_row * columns * layers;
  return llvm::divideCeil(row * columns * layers, plan.width);
}

unsigned native_width(const compile_target& target) {
  if (target.architecture == "x86-64-v4") return 16;
  return target.architecture == "x86-64-v3" ? 8 : 4;
}

llvm::Value* load_from_frame(llvm::IRBuilderBase& builder, llvm::Value* frame, std::size_t offset,
                             llvm::Type* type) {
  llvm::LoadInst* load =
      builder.CreateLoad(type, builder.CreateInBoundsPtrAdd(frame, builder.getInt64(offset)));
  load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                    llvm::MDNode::get(builder.getContext(), {}));
  return load;
}

llvm::Value* launch_sizes::global(unsigned axis) const {
  return size_on_axis(*this, offsetof(cpu_frame, global_size), axis);
}

llvm::Value* launch_sizes::local(unsigned axis) const {
  if (variant.local_size[axis] != 0) return builder.getInt64(variant.local_size[axis]);
  return size_on_axis(*this, offsetof(cpu_frame, local_size), axis);
}

llvm::Value* launch_sizes::groups(unsigned axis) const {
  return size_on_axis(*this, offsetof(cpu_frame, group_count), axis);
}

llvm::Value* launch_sizes::items_per_group() const {
  llvm::Value* items = local(0);
  for (unsigned axis = 1; axis < variant.dimensions; ++axis)
    items = builder.CreateNUWMul(items, local(axis));
  return items;
}

std::uint64_t reserve_workspace(kernel_properties& properties, std::uint64_t bytes) {
  const std::uint64_t offset = properties.workspace_bytes;
  properties.workspace_bytes += llvm::alignTo(bytes, cpu_memory_alignment);
  return offset;
}

llvm::Function* create_successor(kernel_module& kernel, llvm::FunctionType* type) {
  llvm::Function* successor =
      llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, "", *kernel.module);
  const llvm::AttributeList attributes = kernel.entry->getAttributes();
  successor->setAttributes(llvm::AttributeList::get(type->getContext(), attributes.getFnAttrs(), {},
                                                    {attributes.getParamAttrs(0)}));
  successor->setSubprogram(kernel.entry->getSubprogram());
  kernel.entry->setSubprogram(nullptr);
  return successor;
}

void replace_entry(kernel_module& kernel, llvm::Function* successor) {
  successor->takeName(kernel.entry);
  kernel.entry->eraseFromParent();
  kernel.entry = successor;
}

llvm::AllocaInst* create_variable(llvm::Function& function, llvm::Type* type,
                                  const llvm::Twine& name) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
}

std::uint64_t size_of(const llvm::AllocaInst& variable) {
  const std::optional<llvm::TypeSize> size = variable.getAllocationSize(variable.getDataLayout());
  if (!size || !variable.isStaticAlloca())
    fail(error_kind::build, "it has an array whose size is not a constant. Give it a fixed size");
  return size->getFixedValue();
}

void mark_transient(llvm::AllocaInst& variable) {
  variable.setMetadata(transient_key, llvm::MDNode::get(variable.getContext(), {}));
}

bool is_transient(const llvm::AllocaInst& variable) { return variable.hasMetadata(transient_key); }

}  // namespace spoke::cpu
