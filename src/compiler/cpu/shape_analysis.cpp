#include "compiler/cpu/shape_analysis.hpp"

#include <map>

#include <llvm/IR/CFG.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/ir/builtins.hpp"
#include "compiler/jit/group_steps.hpp"

namespace spoke::cpu {
namespace {

shape merge(const shape& left, const shape& right) {
  if (left.stride != right.stride) return shape::varying();
  return {left.stride, std::min(left.zero_bits, right.zero_bits)};
}

bool is_parameter(const llvm::Value& value, parameter which) {
  const auto* argument = llvm::dyn_cast<llvm::Argument>(&value);
  return argument != nullptr && argument->getArgNo() == static_cast<unsigned>(which);
}

std::optional<shape> lane_source(const llvm::Value& value, const shape_analysis& shapes) {
  if (is_parameter(value, parameter::lane)) return shape{1, 64};
  if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(value)) return shape::varying();
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  if (call == nullptr) return std::nullopt;
  const std::optional<builtin> which = builtin_of(*call);
  if (!which) return call->mayHaveSideEffects() ? std::optional(shape::varying()) : std::nullopt;
  if (which == builtin::inclusive_scan || which == builtin::exclusive_scan) return shape::varying();
  if (which == builtin::shuffle && !shapes.of(call->getArgOperand(1)).is_uniform())
    return shape::varying();
  return shape::uniform();
}

std::optional<shape> forecast_source(const llvm::Value& value, const shape_analysis& shapes) {
  if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(value))
    return shapes.of(llvm::cast<llvm::Instruction>(value).getOperand(0));
  using namespace llvm::PatternMatch;
  const llvm::Value* cut = nullptr;  // to 32 bits, and extended again
  if (match(&value, m_AShr(m_Shl(m_Value(cut), m_SpecificInt(32)), m_SpecificInt(32))) ||
      match(&value, m_And(m_Value(cut), m_SpecificInt(UINT32_MAX))))
    return shapes.of(cut);
  if (llvm::isa<llvm::AllocaInst>(value)) return shape{sizeof(float)};
  const std::optional<builtin> which = builtin_of(value);
  if (which != builtin::global_id && which != builtin::local_id) return lane_source(value, shapes);
  return shape{axis_of(llvm::cast<llvm::CallInst>(value)) == 0 ? 1 : 0};
}

// Vectors run one after another, so memory may change between their reads of one address.
std::optional<shape> vector_source(const llvm::Value& value, const shape_analysis& /*shapes*/) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  const bool differs =
      instruction == nullptr
          ? is_parameter(value, parameter::vector) || is_parameter(value, parameter::active_lanes)
          : llvm::isa<llvm::AllocaInst>(value) ||
                (instruction->mayReadOrWriteMemory() &&
                 !instruction->hasMetadata(llvm::LLVMContext::MD_invariant_load) &&
                 !instruction->hasMetadata(same_in_group_mark));
  return differs ? std::optional(shape::varying()) : std::nullopt;
}

}  // namespace

// Starts from the best shapes and only ever weakens them.
shape_analysis::shape_analysis(const flow_graph& graph, unsigned width, source_function source)
    : graph_(graph) {
  for (const llvm::Argument& argument : graph.blocks().front()->getParent()->args())
    shapes_[&argument] = source(argument, *this).value_or(shape::uniform());

  const auto compute = [&](const llvm::Instruction& instruction) {
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return merge_incoming(*phi);
    if (const std::optional<shape> fixed = source(instruction, *this)) return *fixed;
    return derive_shape(instruction, width, [&](const llvm::Value* value) { return of(value); });
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (const llvm::BasicBlock* block : graph.blocks()) {
      for (const llvm::Instruction& instruction : *block) {
        const shape now = compute(instruction);
        const auto [known, is_new] = shapes_.try_emplace(&instruction, now);
        const shape weakened = merge(known->second, now);
        changed |= is_new || weakened != known->second;
        known->second = weakened;
      }
      const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
      if (branch && branch->isConditional() && !of(branch->getCondition()).is_uniform() &&
          divergent_.insert(block).second) {
        trace_divergence(*block);
        changed = true;
      }
    }
  }
}

shape shape_analysis::of(const llvm::Value* value) const {
  const auto found = shapes_.find(value);
  return found == shapes_.end() ? shape::uniform() : found->second;
}

shape shape_analysis::merge_incoming(const llvm::PHINode& phi) const {
  if (joins_.contains(phi.getParent())) return shape::varying();
  std::optional<shape> result;
  for (const llvm::Value* incoming : phi.incoming_values()) {
    if (llvm::isa<llvm::Instruction>(incoming) && !shapes_.contains(incoming)) continue;
    result = result ? merge(*result, of(incoming)) : of(incoming);
  }
  return result.value_or(shape::uniform());
}

// Follows the sides of a branch, in block order, until one path is left. Each pending place is
// labelled with the start of the path that reached it, and two labels make a join.
void shape_analysis::trace_divergence(const llvm::BasicBlock& branching) {
  // Place 2i is the block of index i, and place 2i + 1 its back edge.
  std::map<unsigned, const llvm::BasicBlock*> pending;
  const auto follow = [&](const llvm::BasicBlock* from, const llvm::BasicBlock* to,
                          const llvm::BasicBlock* label) {
    if (graph_.index_of(to) <= graph_.index_of(from)) {
      if (graph_.loops().getLoopFor(to)->contains(&branching))
        pending.emplace(2 * graph_.index_of(from) + 1, label);
      return;
    }
    const auto [place, is_new] = pending.emplace(2 * graph_.index_of(to), label);
    if (is_new || place->second == label) return;
    place->second = to;
    joins_.insert(to);
  };
  for (const llvm::BasicBlock* side : llvm::successors(&branching)) follow(&branching, side, side);

  while (pending.size() > 1) {
    const auto [place, label] = *pending.begin();
    pending.erase(pending.begin());
    const llvm::BasicBlock* block = graph_.blocks()[place / 2];
    if (place % 2 == 0) {
      apart_.insert(block);
      for (const llvm::BasicBlock* next : llvm::successors(block)) follow(block, next, label);
      continue;
    }
    // Some lanes go round again while others have left: they leave in different iterations.
    for (const llvm::BasicBlock* header : llvm::successors(block)) {
      if (graph_.index_of(header) > graph_.index_of(block)) continue;
      const llvm::Loop& loop = *graph_.loops().getLoopFor(header);
      apart_.insert(loop.block_begin(), loop.block_end());
      llvm::SmallVector<llvm::BasicBlock*> exits;
      loop.getExitBlocks(exits);
      for (const llvm::BasicBlock* exit : exits) {
        joins_.insert(exit);
        pending[2 * graph_.index_of(exit)] = exit;
      }
    }
  }
}

shape_analysis analyze_lanes(const flow_graph& graph, unsigned width) {
  return {graph, width, lane_source};
}

shape_analysis forecast_lanes(const flow_graph& graph, unsigned width) {
  return {graph, width, forecast_source};
}

shape_analysis analyze_vectors(const flow_graph& graph) { return {graph, 1, vector_source}; }

}  // namespace spoke::cpu
