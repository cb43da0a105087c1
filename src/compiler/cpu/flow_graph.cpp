#include "compiler/cpu/flow_graph.hpp"

#include <llvm/IR/CFG.h>

namespace spoke::cpu {

flow_graph::flow_graph(llvm::Function& function) : dominators_(function), loops_(dominators_) {
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> edges_awaited;
  for (const llvm::BasicBlock& block : function)
    for (const llvm::BasicBlock* successor : llvm::successors(&block))
      if (!dominators_.dominates(successor, &block)) ++edges_awaited[successor];

  // A ready block is in a loop that is still open, so the deepest loop is the current one.
  const auto urgency = [&](const llvm::BasicBlock* block) {
    return std::pair(loops_.getLoopDepth(block), dominators_.getNode(block)->getLevel());
  };
  std::vector<llvm::BasicBlock*> ready = {&function.getEntryBlock()};
  while (!ready.empty()) {
    const auto next = std::ranges::max_element(ready, {}, urgency);
    llvm::BasicBlock* block = *next;
    ready.erase(next);
    indices_[block] = order_.size();
    order_.push_back(block);
    for (llvm::BasicBlock* successor : llvm::successors(block))
      if (!indices_.contains(successor) && --edges_awaited[successor] == 0)
        ready.push_back(successor);
  }
}

}  // namespace spoke::cpu
