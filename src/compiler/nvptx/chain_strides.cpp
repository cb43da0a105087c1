#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "compiler/jit/loop_analysis.hpp"
#include "compiler/nvptx/passes.hpp"

namespace spoke::nvptx {
namespace {

struct strided_access {
  llvm::Use* address;
  const llvm::SCEVAddRecExpr* walk;
};

llvm::SmallVector<strided_access> find_accesses(const llvm::Loop& loop,
                                                llvm::ScalarEvolution& evolution) {
  llvm::SmallVector<strided_access> found;
  for (llvm::BasicBlock* block : loop.blocks())
    for (llvm::Instruction& access : *block) {
      if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) ||
          llvm::getLoadStoreAddressSpace(&access) != global_space)
        continue;
      llvm::Use& address = access.getOperandUse(access.getNumOperands() - 1);
      const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(address));
      if (walk != nullptr && walk->getLoop() == &loop && walk->isAffine() &&
          !llvm::isa<llvm::SCEVConstant>(walk->getOperand(1)))
        found.push_back({&address, walk});
    }
  return found;
}

// The addition is assembly, so that LLVM cannot take the chain apart.
llvm::PHINode* make_chain(const llvm::Loop& loop, llvm::Value* start, llvm::Value* stride) {
  llvm::IRBuilder<> builder(loop.getHeader(), loop.getHeader()->begin());
  llvm::PHINode* pointer = builder.CreatePHI(start->getType(), 2, "walker");
  builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
  pointer->addIncoming(start, loop.getLoopPreheader());
  pointer->addIncoming(
      call_pure_assembly(builder, "add.s64 $0, $1, $2;", "=l,l,l", {pointer, stride}),
      loop.getLoopLatch());
  return pointer;
}

void chain(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::SCEVExpander expander(evolution, "stride");
  llvm::Instruction* before = loop.getLoopPreheader()->getTerminator();
  llvm::SmallVector<std::pair<const llvm::SCEV*, llvm::Value*>> chains;
  for (const auto& [address, walk] : find_accesses(loop, evolution)) {
    const auto* near = llvm::find_if(chains, [&](const auto& each) {
      return evolution.computeConstantDifference(walk, each.first).has_value();
    });
    if (near == chains.end()) {
      if (!expander.isSafeToExpandAt(walk->getStart(), before) ||
          !expander.isSafeToExpandAt(walk->getOperand(1), before))
        continue;
      llvm::Value* start = expander.expandCodeFor(walk->getStart(), nullptr, before);
      llvm::Value* stride = expander.expandCodeFor(walk->getOperand(1), nullptr, before);
      near = &chains.emplace_back(walk, make_chain(loop, start, stride));
    }
    if (const auto distance = evolution.computeConstantDifference(walk, near->first)) {
      llvm::IRBuilder<> builder(llvm::cast<llvm::Instruction>(address->getUser()));
      address->set(builder.CreatePtrAdd(near->second, builder.getInt(*distance)));
    }
  }
}

}  // namespace

void chain_strides(kernel_module& kernel) {
  loop_analysis analysis(*kernel.entry);
  for (const llvm::Loop* loop : analysis.loops.getLoopsInPreorder()) {
    const unsigned trips = analysis.evolution.getSmallConstantTripCount(loop);
    if (loop->isInnermost() && loop->isLoopSimplifyForm() &&
        (trips == 0 || trips > max_whole_trips))
      chain(*loop, analysis.evolution);
  }
}

}  // namespace spoke::nvptx
