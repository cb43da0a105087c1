#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/cpu/passes.hpp"

namespace spoke::cpu {
namespace {

using llvm::AtomicRMWInst;
using llvm::CmpInst;

// How an operand that changes nothing compares with the variable.
std::optional<CmpInst::Predicate> idle_relation(const AtomicRMWInst& update) {
  switch (update.getOperation()) {
    case AtomicRMWInst::Max:
      return CmpInst::ICMP_SLE;
    case AtomicRMWInst::Min:
      return CmpInst::ICMP_SGE;
    case AtomicRMWInst::UMax:
      return CmpInst::ICMP_ULE;
    case AtomicRMWInst::UMin:
      return CmpInst::ICMP_UGE;
    case AtomicRMWInst::FMax:
      return CmpInst::FCMP_OLE;
    case AtomicRMWInst::FMin:
      return CmpInst::FCMP_OGE;
    default:
      return std::nullopt;
  }
}

void test_before(AtomicRMWInst& update, CmpInst::Predicate is_idle) {
  llvm::IRBuilder<> builder(&update);
  llvm::LoadInst* now =
      builder.CreateAlignedLoad(update.getType(), update.getPointerOperand(), update.getAlign());
  now->setAtomic(llvm::AtomicOrdering::Monotonic);
  llvm::Instruction* otherwise = llvm::SplitBlockAndInsertIfElse(
      builder.CreateCmp(is_idle, update.getValOperand(), now), update.getIterator(), false);
  if (!update.use_empty()) {
    builder.SetInsertPoint(&update);
    llvm::PHINode* old = builder.CreatePHI(update.getType(), 2);
    update.replaceAllUsesWith(old);
    old->addIncoming(now, now->getParent());
    old->addIncoming(&update, otherwise->getParent());
  }
  update.moveBefore(otherwise->getIterator());
}

}  // namespace

void skip_idle_updates(kernel_module& kernel) {
  if (!kernel.request.target.vectorize) return;
  llvm::SmallVector<std::pair<AtomicRMWInst*, CmpInst::Predicate>> updates;
  for (llvm::Instruction& instruction : llvm::instructions(kernel.entry)) {
    // With a fence, even an update that changes nothing could release earlier writes.
    if (llvm::isa<llvm::FenceInst>(instruction) &&
        llvm::getAtomicSyncScopeID(&instruction) != llvm::SyncScope::SingleThread)
      return;
    auto* update = llvm::dyn_cast<AtomicRMWInst>(&instruction);
    if (update == nullptr || update->isVolatile() ||
        update->getOrdering() != llvm::AtomicOrdering::Monotonic)
      continue;
    if (const auto relation = idle_relation(*update)) updates.emplace_back(update, *relation);
  }
  for (const auto& [update, relation] : updates) test_before(*update, relation);
}

}  // namespace spoke::cpu
