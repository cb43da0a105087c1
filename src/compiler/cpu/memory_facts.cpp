#include "compiler/cpu/memory_facts.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/jit/loop_analysis.hpp"

namespace spoke::cpu {

struct memory_facts::analyses : loop_analysis {
  explicit analyses(llvm::Function& function)
      : loop_analysis(function),
        by_address(function.getDataLayout(), function, library, assumptions, &dominators),
        aliases(library) {
    aliases.addAAResult(by_address);
    aliases.addAAResult(by_scope);
    aliases.addAAResult(by_type);
  }

  llvm::BasicAAResult by_address;
  llvm::ScopedNoAliasAAResult by_scope;
  llvm::TypeBasedAAResult by_type{false};
  llvm::AAResults aliases;
};

memory_facts::memory_facts(llvm::Function& function)
    : analyses_(std::make_unique<analyses>(function)) {}
memory_facts::~memory_facts() = default;

llvm::AAResults& memory_facts::aliases() const { return analyses_->aliases; }
llvm::AssumptionCache& memory_facts::assumptions() const { return analyses_->assumptions; }
llvm::DominatorTree& memory_facts::dominators() const { return analyses_->dominators; }
llvm::LoopInfo& memory_facts::loops() const { return analyses_->loops; }
llvm::ScalarEvolution& memory_facts::evolution() const { return analyses_->evolution; }

std::optional<std::int64_t> memory_facts::distance(llvm::Value* from, llvm::Value* to) const {
  const std::optional<llvm::APInt> bytes =
      evolution().computeConstantDifference(evolution().getSCEV(to), evolution().getSCEV(from));
  return bytes ? bytes->trySExtValue() : std::nullopt;
}

bool memory_facts::must_stay_in_order(const llvm::Instruction& access,
                                      const llvm::Instruction& other) const {
  // A barrier also orders the accesses of other work-items.
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(other) || other.isAtomic() || other.isVolatile())
    return true;
  if (!access.mayWriteToMemory() && !other.mayWriteToMemory()) return false;
  return !aliases().isNoAlias(llvm::MemoryLocation::get(&access),
                              llvm::MemoryLocation::get(&other));
}

// An item function's pointer parameters are all its own; global pointers are loaded.
bool may_be_global(const llvm::Value* address) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(address, objects, nullptr, 0);
  return !llvm::all_of(objects, [](const llvm::Value* object) {
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object);
    return llvm::isa<llvm::Argument, llvm::AllocaInst, llvm::UndefValue>(object) ||
           (variable != nullptr && variable->isConstant());
  });
}

}  // namespace spoke::cpu
