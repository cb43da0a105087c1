#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/ir/restrict.hpp"
#include "compiler/jit/argument_uses.hpp"
#include "compiler/jit/passes.hpp"

namespace spoke {
namespace {

using llvm::LLVMContext;
using place = memory_origin::place;

bool has_bit(std::uint64_t mask, unsigned position) { return ((mask >> position) & 1U) != 0; }

void replace(llvm::Instruction& read, std::uint64_t value) {
  read.replaceAllUsesWith(llvm::ConstantInt::get(read.getType(), value));
  read.eraseFromParent();
}

void assume_range(kernel_module& kernel, unsigned axis, std::uint64_t size) {
  for (llvm::CallInst* call : calls_to(builtin::global_size, *kernel.entry))
    if (axis_of(*call) == axis) replace(*call, size);
  if (const std::uint32_t local = kernel.request.variant.local_size[axis]; local != 0)
    for (llvm::CallInst* call : calls_to(builtin::group_count, *kernel.entry))
      if (axis_of(*call) == axis) replace(*call, size / local);
}

void assume_values(kernel_module& kernel, const argument_uses& uses) {
  const auto& [about, facts] = kernel.request.assumed;
  llvm::SmallVector<std::pair<llvm::LoadInst*, std::uint64_t>> constants;
  for (unsigned position = 0; position < about.value_count; ++position) {
    if (!has_bit(facts.known, position)) continue;
    const argument_field field = about.values[position];
    if (field.has(argument_field::is_range)) {
      assume_range(kernel, field.offset, facts.values[position]);
      continue;
    }
    for (const auto& [load, offset] : uses.loads())
      if (offset == field.offset && load->getType()->isIntegerTy(field.bytes * 8))
        constants.emplace_back(load, facts.values[position]);
  }
  for (const auto& [load, value] : constants) replace(*load, value);
}

void assume_alignment(const assumptions& assumed, const argument_uses& uses) {
  for (unsigned position = 0; position < assumed.about.pointer_count; ++position)
    for (const auto& [load, offset] : uses.loads()) {
      if (!has_bit(assumed.facts.aligned, position) || !load->getType()->isPointerTy() ||
          offset != assumed.about.pointers[position].offset)
        continue;
      LLVMContext& context = load->getContext();
      llvm::Metadata* bytes = llvm::ConstantAsMetadata::get(
          llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), assumed_alignment));
      load->setMetadata(LLVMContext::MD_align, llvm::MDNode::get(context, bytes));
    }
}

// -1 unless the access goes through one of the listed pointers.
int position_of(const memory_access& access, const wanted_facts& about) {
  for (unsigned position = 0; position < about.pointer_count; ++position)
    if (access.origin.is_captured() && access.origin.offset == about.pointers[position].offset)
      return static_cast<int>(position);
  return -1;
}

void add_scopes(llvm::Instruction& access, unsigned kind, llvm::ArrayRef<llvm::Metadata*> scopes) {
  if (scopes.empty()) return;
  access.setMetadata(kind,
                     llvm::MDNode::concatenate(access.getMetadata(kind),
                                               llvm::MDNode::get(access.getContext(), scopes)));
}

// An access through any other pointer, such as one from memory, may still alias everything.
void assume_isolation(kernel_module& kernel, const assumptions& assumed,
                      const argument_uses& uses) {
  const auto& [about, facts] = assumed;
  llvm::MDBuilder metadata(kernel.module->getContext());
  llvm::MDNode* domain = metadata.createAnonymousAliasScopeDomain("allocations");
  llvm::SmallVector<llvm::Metadata*> scopes(about.pointer_count);
  for (unsigned position = 0; position < about.pointer_count; ++position)
    if (has_bit(facts.isolated, position))
      scopes[position] = metadata.createAnonymousAliasScope(domain);

  for (const memory_access& access : uses.accesses()) {
    const int position = position_of(access, about);
    if (llvm::isa<llvm::CallInst>(access.instruction) ||
        (position < 0 && access.origin.where != place::local_memory))
      continue;
    llvm::Metadata* own = position < 0 ? nullptr : scopes[position];
    llvm::SmallVector<llvm::Metadata*> others;
    llvm::copy_if(scopes, std::back_inserter(others),
                  [&](const llvm::Metadata* scope) { return scope != nullptr && scope != own; });
    if (own != nullptr) add_scopes(*access.instruction, LLVMContext::MD_alias_scope, own);
    add_scopes(*access.instruction, LLVMContext::MD_noalias, others);
  }
}

// After such an instruction, a kernel may rightly read what another has written meanwhile.
bool may_synchronize(const llvm::Instruction& instruction) {
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return update->getOrdering() != llvm::AtomicOrdering::Monotonic;
  return instruction.isAtomic() || instruction.isVolatile();
}

// A GPU reads memory that does not change through its read-only cache.
void mark_unchanging_loads(kernel_module& kernel, const assumptions& assumed,
                           const argument_uses& uses) {
  const auto& [about, facts] = assumed;
  const auto writes_anywhere = [&](const memory_access& access) {
    return access.writes && position_of(access, about) < 0 &&
           (access.origin.is_captured() || access.origin.where == place::unknown);
  };
  if (llvm::any_of(uses.accesses(), writes_anywhere) ||
      llvm::any_of(llvm::instructions(kernel.entry), may_synchronize))
    return;
  for (const memory_access& access : uses.accesses())
    if (const int position = position_of(access, about);
        position >= 0 && has_bit(facts.isolated, position) &&
        !about.pointers[position].has(argument_field::is_written) &&
        llvm::isa<llvm::LoadInst>(access.instruction))
      access.instruction->setMetadata(LLVMContext::MD_invariant_load,
                                      llvm::MDNode::get(kernel.module->getContext(), {}));
}

void assume_no_aliasing(kernel_module& kernel, const assumptions& assumed,
                        const argument_uses& uses) {
  assume_isolation(kernel, assumed, uses);
  const code_format format = kernel.request.target.format;
  if (format == code_format::ptx || format == code_format::opencl_ptx)
    mark_unchanging_loads(kernel, assumed, uses);
}

// What [[intel::kernel_args_restrict]] promises, of as many pointers as fit.
assumptions all_isolated(const argument_uses& uses) {
  assumptions promised;
  auto& [about, facts] = promised;
  for (const memory_access& access : uses.accesses()) {
    if (!access.origin.is_captured()) continue;
    int position = position_of(access, about);
    if (position < 0) {
      if (about.pointer_count == wanted_facts::max_pointers) continue;
      position = static_cast<int>(about.pointer_count++);
      about.pointers[position] = {access.origin.offset, sizeof(void*)};
      facts.isolated |= 1U << position;
    }
    if (access.writes) about.pointers[position].roles |= argument_field::is_written;
  }
  return promised;
}

}  // namespace

void assume_facts(kernel_module& kernel) {
  const assumptions& assumed = kernel.request.assumed;
  const bool has_promise = kernel.entry->hasFnAttribute(restrict_attribute);
  if (assumed.facts.empty() && !has_promise) return;
  const argument_uses uses(kernel);
  if (has_promise && uses.only_reads_closure())
    assume_no_aliasing(kernel, all_isolated(uses), uses);
  if (assumed.facts.empty()) return;
  assume_alignment(assumed, uses);
  assume_no_aliasing(kernel, assumed, uses);
  assume_values(kernel, uses);  // last, as it deletes what `uses` refers to
}

}  // namespace spoke
