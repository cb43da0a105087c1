#include <string>

#include <fmt/core.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/jit/target.hpp"
#include "compiler/nvptx/passes.hpp"

namespace spoke::nvptx {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

// PTX's operation and type, without the width. Empty where the back end builds a loop of
// compare-and-swap instructions, which do keep the order and scope.
llvm::StringRef operation_name(AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case AtomicRMWInst::Xchg:
      return "exch.b";
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
      return "add.u";
    case AtomicRMWInst::And:
      return "and.b";
    case AtomicRMWInst::Or:
      return "or.b";
    case AtomicRMWInst::Xor:
      return "xor.b";
    case AtomicRMWInst::Min:
      return "min.s";
    case AtomicRMWInst::Max:
      return "max.s";
    case AtomicRMWInst::UMin:
      return "min.u";
    case AtomicRMWInst::UMax:
      return "max.u";
    case AtomicRMWInst::FAdd:
      return "add.f";
    default:
      return "";
  }
}

const char* order_name(AtomicOrdering order) {
  if (order == AtomicOrdering::Monotonic) return "relaxed";
  if (order == AtomicOrdering::Acquire) return "acquire";
  return order == AtomicOrdering::Release ? "release" : "acq_rel";
}

const char* space_name(unsigned space) {
  if (space == global_space) return ".global";
  return space == shared_space ? ".shared" : "";
}

void write_as_assembly(AtomicRMWInst& update, const char* scope_name) {
  llvm::IRBuilder<> builder(&update);
  llvm::Value* pointer = update.getPointerOperand();
  llvm::Value* value = update.getValOperand();
  const unsigned bits = update.getDataLayout().getTypeSizeInBits(value->getType());
  const llvm::StringRef operation = operation_name(update.getOperation());
  if (operation.empty() || (bits != 32 && bits != 64)) return;

  if (update.getOperation() == AtomicRMWInst::Sub) value = builder.CreateNeg(value);
  if (update.getOrdering() == AtomicOrdering::SequentiallyConsistent)
    builder.CreateFence(update.getOrdering(), update.getSyncScopeID());
  llvm::Type* word = builder.getIntNTy(bits);
  auto* assembly = llvm::InlineAsm::get(
      llvm::FunctionType::get(word, {pointer->getType(), word}, false),
      fmt::format("atom.{}.{}{}.{}{} $0, [$1], $2;", order_name(update.getOrdering()), scope_name,
                  space_name(update.getPointerAddressSpace()), operation.str(), bits),
      fmt::format("={0},l,{0},~{{memory}}", bits == 32 ? 'r' : 'l'), true);
  llvm::Value* found =
      builder.CreateCall(assembly, {pointer, builder.CreateBitOrPointerCast(value, word)});
  update.replaceAllUsesWith(builder.CreateBitOrPointerCast(found, update.getType()));
  update.eraseFromParent();
}

llvm::Value* address_of(llvm::Instruction& atomic) {
  if (llvm::isa<llvm::FenceInst>(atomic)) return nullptr;
  return atomic.getOperand(llvm::isa<llvm::StoreInst>(atomic) ? 1 : 0);
}

void make_plain(llvm::Instruction& atomic) {
  if (auto* update = llvm::dyn_cast<AtomicRMWInst>(&atomic))
    llvm::lowerAtomicRMWInst(update);
  else if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&atomic))
    llvm::lowerAtomicCmpXchgInst(exchange);
  else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&atomic))
    load->setAtomic(AtomicOrdering::NotAtomic);
  else
    llvm::cast<llvm::StoreInst>(atomic).setAtomic(AtomicOrdering::NotAtomic);
}

// Only an update with system scope is atomic with the host's in shared memory. Programs count on
// the strongest order for that at device scope too, and it is slow already.
bool may_race_with_host(llvm::Instruction& atomic, llvm::SyncScope::ID scope) {
  const auto* update = llvm::dyn_cast<AtomicRMWInst>(&atomic);
  const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&atomic);
  if (update == nullptr && exchange == nullptr) return false;
  const AtomicOrdering order = update ? update->getOrdering() : exchange->getSuccessOrdering();
  return order == AtomicOrdering::SequentiallyConsistent &&
         atomic.getContext().getSyncScopeName(scope) == device_sync_scope &&
         address_of(atomic)->getType()->getPointerAddressSpace() != shared_space;
}

void lower(llvm::Instruction& atomic, llvm::SyncScope::ID scope) {
  llvm::Value* address = address_of(atomic);
  if (address && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address, 0))) {
    make_plain(atomic);
    return;
  }

  if (may_race_with_host(atomic, scope)) {
    scope = llvm::SyncScope::System;
    llvm::setAtomicSyncScopeID(&atomic, scope);
  }
  llvm::LLVMContext& context = atomic.getContext();
  const bool is_system = scope == llvm::SyncScope::System;
  const bool is_block = !is_system && context.getSyncScopeName(scope) != device_sync_scope;
  if (is_block) llvm::setAtomicSyncScopeID(&atomic, context.getOrInsertSyncScopeID("block"));

  auto* update = llvm::dyn_cast<AtomicRMWInst>(&atomic);
  if (update == nullptr) return;
  const bool reaches_host = is_system && update->getPointerAddressSpace() != shared_space;
  if (reaches_host || update->getOrdering() != AtomicOrdering::Monotonic)
    write_as_assembly(*update, is_system ? "sys" : (is_block ? "cta" : "gpu"));
}

}  // namespace

void lower_atomics(kernel_module& kernel) {
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(*kernel.entry)))
    if (const auto scope = llvm::getAtomicSyncScopeID(&instruction);
        scope && instruction.isAtomic()) {
      if (llvm::isa<AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction) &&
          address_of(instruction)->getType()->getPointerAddressSpace() != shared_space)
        kernel.properties.has_global_atomics = 1;
      lower(instruction, *scope);
    }
}

}  // namespace spoke::nvptx
