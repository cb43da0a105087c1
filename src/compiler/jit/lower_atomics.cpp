#include <llvm/IR/InstIterator.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/jit/passes.hpp"
#include "compiler/jit/target.hpp"
#include "support/error.hpp"

namespace spoke {
namespace {

using llvm::AtomicOrdering;

template <typename Enum>
Enum constant_or(const llvm::Value* value, Enum strongest) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
  return constant ? static_cast<Enum>(constant->getZExtValue()) : strongest;
}

// Drops the half of an order that the access cannot have: a load releases nothing.
AtomicOrdering ordering_of(const llvm::Value* order, bool reads, bool writes) {
  const abi::order given = constant_or(order, abi::order::seq_cst);
  if (given == abi::order::seq_cst) return AtomicOrdering::SequentiallyConsistent;
  const bool acquires = reads && (given == abi::order::acquire || given == abi::order::acq_rel);
  const bool releases = writes && (given == abi::order::release || given == abi::order::acq_rel);
  if (acquires) return releases ? AtomicOrdering::AcquireRelease : AtomicOrdering::Acquire;
  return releases ? AtomicOrdering::Release : AtomicOrdering::Monotonic;
}

llvm::SyncScope::ID sync_scope_of(const llvm::CallInst& call) {
  const abi::scope scope = constant_or(call.getArgOperand(call.arg_size() - 1), abi::scope::system);
  if (scope >= abi::scope::system) return llvm::SyncScope::System;
  return call.getContext().getOrInsertSyncScopeID(scope == abi::scope::device ? device_sync_scope
                                                                              : group_sync_scope);
}

llvm::AtomicRMWInst::BinOp update_of(abi::operation operation, bool is_float) {
  using enum abi::operation;
  using update = llvm::AtomicRMWInst;
  switch (operation) {
    case add:
      return is_float ? update::FAdd : update::Add;
    case min:
      return is_float ? update::FMin : update::Min;
    case max:
      return is_float ? update::FMax : update::Max;
    case unsigned_min:
      return update::UMin;
    case unsigned_max:
      return update::UMax;
    case bit_and:
      return update::And;
    case bit_or:
      return update::Or;
    case bit_xor:
      return update::Xor;
    case exchange:
      return update::Xchg;
    case multiply:
      break;
  }
  fail(error_kind::build, "operation {} has no atomic form", static_cast<int>(operation));
}

llvm::Align natural_alignment(const llvm::Type* type) {
  return llvm::Align(type->getScalarSizeInBits() / 8);
}

// Returns false if the call is to some other built-in.
bool lower(llvm::CallInst& call, builtin which) {
  llvm::IRBuilder<> builder(&call);
  const auto argument = [&](unsigned index) { return call.getArgOperand(index); };
  llvm::Type* type = call.getType();
  switch (which) {
    case builtin::atomic_update:
      call.replaceAllUsesWith(builder.CreateAtomicRMW(
          update_of(operation_of(call), type->isFloatingPointTy()), argument(0), argument(1),
          natural_alignment(type), ordering_of(argument(3), true, true), sync_scope_of(call)));
      return true;
    case builtin::atomic_load: {
      llvm::LoadInst* load = builder.CreateAlignedLoad(type, argument(0), natural_alignment(type));
      load->setAtomic(ordering_of(argument(1), true, false), sync_scope_of(call));
      call.replaceAllUsesWith(load);
      return true;
    }
    case builtin::atomic_store:
      builder
          .CreateAlignedStore(argument(1), argument(0), natural_alignment(argument(1)->getType()))
          ->setAtomic(ordering_of(argument(2), false, true), sync_scope_of(call));
      return true;
    case builtin::atomic_compare_exchange:
      call.replaceAllUsesWith(builder.CreateExtractValue(
          builder.CreateAtomicCmpXchg(argument(0), argument(1), argument(2),
                                      natural_alignment(type), ordering_of(argument(3), true, true),
                                      ordering_of(argument(4), true, false), sync_scope_of(call)),
          0));
      return true;
    case builtin::fence:
      if (const auto order = ordering_of(argument(0), true, true);
          order != AtomicOrdering::Monotonic)
        builder.CreateFence(order, sync_scope_of(call));
      return true;
    default:
      return false;
  }
}

}  // namespace

void lower_atomics(kernel_module& kernel) {
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(kernel.entry)))
    if (const std::optional<builtin> which = builtin_of(instruction);
        which && lower(llvm::cast<llvm::CallInst>(instruction), *which))
      instruction.eraseFromParent();
}

}  // namespace spoke
