#include "compiler/cpu/barrier_regions.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/cpu/shape_analysis.hpp"
#include "compiler/ir/builtins.hpp"

namespace spoke::cpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

// Computing a value again is worth this much, with a vector operation counting as several.
constexpr int recomputation_budget = 12;
constexpr int vector_operation_cost = 3;

Instruction* place_of(const llvm::Use& use) {
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser()))
    return phi->getIncomingBlock(use)->getTerminator();
  return llvm::cast<Instruction>(use.getUser());
}

bool crosses_barrier(const Instruction& value,
                     const llvm::DenseSet<const BasicBlock*>& resumptions) {
  llvm::SmallPtrSet<const BasicBlock*, 16> seen = {value.getParent()};
  llvm::SmallVector<const BasicBlock*> live_into;
  const auto visit = [&](const BasicBlock* block) {
    if (seen.insert(block).second) live_into.push_back(block);
  };
  for (const llvm::Use& use : value.uses()) visit(place_of(use)->getParent());
  while (!live_into.empty()) {
    const BasicBlock* block = live_into.pop_back_val();
    if (resumptions.contains(block)) return true;
    llvm::for_each(llvm::predecessors(block), visit);
  }
  return false;
}

const Instruction* as_computed(const llvm::Value* value) {
  return llvm::isa<llvm::AllocaInst>(value) ? nullptr : llvm::dyn_cast<Instruction>(value);
}

bool can_recompute(const llvm::Value* value, int& budget) {
  const Instruction* instruction = as_computed(value);
  if (instruction == nullptr) return true;
  budget -= instruction->getType()->isVectorTy() ? vector_operation_cost : 1;
  const bool is_cheap =
      instruction->hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
      (llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::CmpInst, llvm::GetElementPtrInst,
                 llvm::SelectInst, llvm::InsertElementInst, llvm::ShuffleVectorInst,
                 llvm::FreezeInst, llvm::MinMaxIntrinsic>(instruction) &&
       !instruction->isIntDivRem());
  return is_cheap && budget >= 0 &&
         llvm::all_of(instruction->operands(),
                      [&](const llvm::Value* operand) { return can_recompute(operand, budget); });
}

llvm::Value* recompute(llvm::Value* value, Instruction* before) {
  const Instruction* instruction = as_computed(value);
  if (instruction == nullptr) return value;
  Instruction* copy = instruction->clone();
  for (llvm::Use& operand : copy->operands()) operand.set(recompute(operand, before));
  copy->insertBefore(before->getIterator());
  return copy;
}

void recompute_at_uses(Instruction& value) {
  llvm::DenseMap<const Instruction*, llvm::Value*> copies;  // a phi needs one value for each block
  for (llvm::Use& use : llvm::make_early_inc_range(value.uses())) {
    llvm::Value*& copy = copies[place_of(use)];
    if (copy == nullptr) copy = recompute(&value, place_of(use));
    use.set(copy);
  }
}

void move_to_records(kernel_module& kernel, llvm::ArrayRef<llvm::AllocaInst*> variables,
                     barrier_regions& regions) {
  llvm::SmallVector<std::uint64_t> offsets;
  std::uint64_t bytes = regions.in_lockstep ? 0 : sizeof(std::uint32_t);
  llvm::Align alignment(sizeof(std::uint32_t));
  for (const llvm::AllocaInst* variable : variables) {
    offsets.push_back(llvm::alignTo(bytes, variable->getAlign()));
    bytes = offsets.back() + size_of(*variable);
    alignment = std::max(alignment, variable->getAlign());
  }
  regions.record_bytes = llvm::alignTo(bytes, alignment);

  llvm::Function& item = *kernel.entry;
  const vector_plan plan = plan_of(item);
  const unsigned vectors = vectors_per_group(plan, kernel.request.variant);
  regions.records_offset = reserve_workspace(kernel.properties, regions.record_bytes * vectors);
  if (vectors == 0)
    kernel.properties.workspace_bytes_per_item = llvm::divideCeil(regions.record_bytes, plan.width);

  for (auto [variable, offset] : llvm::zip(variables, offsets)) {
    llvm::IRBuilder<> builder(variable);
    llvm::Value* record = regions.record_of(builder, argument(item, parameter::workspace),
                                            argument(item, parameter::vector));
    auto* address =
        llvm::cast<Instruction>(builder.CreateInBoundsPtrAdd(record, builder.getInt64(offset)));
    variable->replaceAllUsesWith(address);
    variable->eraseFromParent();
    recompute_at_uses(*address);
  }
}

// No access may count on more alignment than the workspace has.
llvm::AllocaInst* demote(Instruction& value) {
  constexpr llvm::Align cache_line = llvm::Align::Constant<64>();
  llvm::AllocaInst* variable = llvm::DemoteRegToStack(value);
  variable->setAlignment(std::min(variable->getAlign(), cache_line));
  for (llvm::User* access : variable->users())
    llvm::setLoadStoreAlignment(access, variable->getAlign());
  return variable;
}

}  // namespace

llvm::Value* barrier_regions::record_of(llvm::IRBuilderBase& builder, llvm::Value* workspace,
                                        llvm::Value* vector) const {
  return builder.CreateInBoundsPtrAdd(
      workspace, builder.CreateAdd(builder.CreateMul(vector, builder.getInt64(record_bytes)),
                                   builder.getInt64(records_offset)));
}

barrier_regions split_at_barriers(kernel_module& kernel) {
  llvm::Function& item = *kernel.entry;
  auto barriers = calls_to(builtin::barrier, item);
  barrier_regions regions;
  if (barriers.empty()) return regions;
  // A group of one vector is always in step.
  if (vectors_per_group(plan_of(item), kernel.request.variant) == 1) {
    for (llvm::CallInst* barrier : barriers) barrier->eraseFromParent();
    return regions;
  }
  std::ranges::sort(barriers, {}, [](const llvm::CallInst* call) { return scope_of(*call); });
  for (llvm::CallInst* barrier : barriers)
    regions.resumptions.push_back(barrier->getParent()->splitBasicBlock(barrier, "resume"));
  for (llvm::CallInst* barrier : barriers) barrier->eraseFromParent();

  const flow_graph graph(item);
  const shape_analysis shapes = analyze_vectors(graph);
  regions.in_lockstep = llvm::none_of(
      regions.resumptions, [&](const BasicBlock* block) { return shapes.runs_apart(block); });

  const llvm::DenseSet<const BasicBlock*> resumptions(regions.resumptions.begin(),
                                                      regions.resumptions.end());
  llvm::SmallVector<llvm::AllocaInst*> per_vector;
  llvm::SmallVector<Instruction*> recomputed;
  llvm::SmallVector<Instruction*> kept;
  for (Instruction& value : llvm::instructions(item)) {
    int budget = recomputation_budget;
    if (auto* array = llvm::dyn_cast<llvm::AllocaInst>(&value)) {
      if (!is_transient(*array)) per_vector.push_back(array);
    } else if (crosses_barrier(value, resumptions)) {
      (can_recompute(&value, budget) ? recomputed : kept).push_back(&value);
    }
  }
  for (Instruction* value : recomputed) recompute_at_uses(*value);
  for (Instruction* value : kept) {
    if (regions.in_lockstep && shapes.of(value).is_uniform())
      regions.shared_variables.push_back(demote(*value));
    else
      per_vector.push_back(demote(*value));
  }
  move_to_records(kernel, per_vector, regions);
  return regions;
}

}  // namespace spoke::cpu
