#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/jit/target.hpp"

namespace spoke::cpu {
namespace {

// Group-scope atomics on global memory stay locked: programs that share them between groups by
// mistake work elsewhere.
bool stays_in_group(const llvm::Instruction& atomic) {
  if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&atomic))
    return fence->getSyncScopeID() == atomic.getContext().getOrInsertSyncScopeID(group_sync_scope);
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(atomic.getOperand(llvm::isa<llvm::StoreInst>(atomic) ? 1 : 0),
                             objects);
  return llvm::all_of(objects, [&](const llvm::Value* object) {
    return object == argument(*atomic.getFunction(), parameter::local_memory) ||
           object == argument(*atomic.getFunction(), parameter::workspace);
  });
}

}  // namespace

void narrow_atomic_scopes(kernel_module& kernel) {
  for (llvm::Instruction& instruction : llvm::instructions(kernel.entry))
    if (instruction.isAtomic())
      llvm::setAtomicSyncScopeID(&instruction, stays_in_group(instruction)
                                                   ? llvm::SyncScope::SingleThread
                                                   : llvm::SyncScope::System);
}

}  // namespace spoke::cpu
