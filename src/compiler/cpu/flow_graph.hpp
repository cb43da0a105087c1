// The blocks of a function with normalized control flow, in the order that masks need.
#pragma once

#include <vector>

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace spoke::cpu {

// Only a loop's back edge leads to an earlier block. A loop's blocks are adjacent, with its
// preheader just before them and its latch last. Within a loop, so are the blocks that one block
// dominates.
class flow_graph {
 public:
  explicit flow_graph(llvm::Function& function);

  llvm::ArrayRef<llvm::BasicBlock*> blocks() const { return order_; }
  unsigned index_of(const llvm::BasicBlock* block) const { return indices_.lookup(block); }
  const llvm::DominatorTree& dominators() const { return dominators_; }
  const llvm::LoopInfo& loops() const { return loops_; }

 private:
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<llvm::BasicBlock*> order_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> indices_;
};

}  // namespace spoke::cpu
