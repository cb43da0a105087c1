#include "compiler/cpu/mask_schedule.hpp"

#include <llvm/IR/CFG.h>

namespace spoke::cpu {

mask_schedule::mask_schedule(const flow_graph& graph, const shape_analysis& shapes)
    : graph_(graph),
      shapes_(shapes),
      waiting_(graph.blocks().size(), llvm::BitVector(graph.blocks().size())),
      waiting_if_empty_(waiting_) {
  const unsigned count = graph.blocks().size();
  for (unsigned block = 0; block < count; ++block) same_lanes_.push_back(find_same_lanes(block));
  for (bool changed = true; changed;) {
    changed = false;
    for (unsigned block = 0; block < count; ++block) changed |= propagate_from(block);
  }
}

mask_schedule::jump mask_schedule::after(unsigned block, llvm::ArrayRef<unsigned> targets) const {
  unsigned next = *std::ranges::min_element(targets);
  if (waiting_[block].any()) next = std::min<unsigned>(next, waiting_[block].find_first());
  return {next, targets.size() != 1 || targets.front() != next};
}

std::optional<mask_schedule::jump> mask_schedule::skipping(unsigned block) const {
  if (same_lanes_[block] || waiting_if_empty_[block].none()) return std::nullopt;
  return jump{static_cast<unsigned>(waiting_if_empty_[block].find_first()), true};
}

bool mask_schedule::propagate(llvm::BitVector waiting, jump to) {
  waiting.reset(to.block);
  const auto add_to = [&](llvm::BitVector& known) {
    const bool grows = waiting.test(known);
    known |= waiting;
    return grows;
  };
  const bool changed = add_to(waiting_[to.block]);
  return (to.may_be_empty && add_to(waiting_if_empty_[to.block])) || changed;
}

bool mask_schedule::propagate_from(unsigned block) {
  bool changed = false;
  if (const std::optional<jump> skip = skipping(block))
    changed |= propagate(waiting_if_empty_[block], *skip);
  const auto leave_for = [&](llvm::ArrayRef<unsigned> targets) {
    llvm::BitVector waiting = waiting_[block];
    for (const unsigned target : targets) waiting.set(target);
    changed |= propagate(std::move(waiting), after(block, targets));
  };
  llvm::SmallVector<unsigned, 2> targets;
  for (const llvm::BasicBlock* successor : llvm::successors(graph_.blocks()[block]))
    targets.push_back(graph_.index_of(successor));
  if (shapes_.is_divergent(graph_.blocks()[block]))
    leave_for(targets);
  else
    for (const unsigned target : targets) leave_for(target);
  return changed;
}

// The nearest dominator in the same loop qualifies if no path from it gets past the block.
std::optional<unsigned> mask_schedule::find_same_lanes(unsigned block) const {
  const llvm::BasicBlock* self = graph_.blocks()[block];
  const llvm::Loop* loop = graph_.loops().getLoopFor(self);
  const llvm::DomTreeNode* dominator = graph_.dominators().getNode(self)->getIDom();
  while (dominator && graph_.loops().getLoopFor(dominator->getBlock()) != loop)
    dominator = dominator->getIDom();
  if (dominator == nullptr) return std::nullopt;
  const unsigned start = graph_.index_of(dominator->getBlock());
  for (unsigned between = start; between < block; ++between)
    for (const llvm::BasicBlock* successor : llvm::successors(graph_.blocks()[between]))
      if (graph_.index_of(successor) > block) return std::nullopt;
  return start;
}

}  // namespace spoke::cpu
