// All members of a group must reach the same barrier, and drivers for CPUs run on with stale values
// if one has failed and returned. PoCL also gets barriers in branches wrong. Such kernels get one
// place where all meet:
//
//   barrier n  =>  *next = n; goto meet;       meet:  barrier;
//   return     =>  *next = 0; goto meet;              n = *has_failed ? 0 : *next;
//   failure    =>  *has_failed = 1; goto meet;        barrier;
//                                                     return if n is 0, else go on after barrier n;
#include <llvm/Analysis/PostDominators.h>

#include "compiler/jit/pass_runner.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"

namespace spoke::spirv {
namespace {

bool is_group_barrier(const llvm::Instruction& instruction) {
  const std::optional<spirv_call> call = spirv_call_of(instruction);
  return call && call->kind == call_kind::op && call->number == spv::OpControlBarrier &&
         llvm::cast<llvm::ConstantInt>(instruction.getOperand(0))->equalsInt(spv::ScopeWorkgroup);
}

void meet_at_one_barrier(kernel_module& kernel, llvm::ArrayRef<llvm::Instruction*> barriers) {
  llvm::Function& entry = *kernel.entry;
  for (llvm::Instruction* barrier : barriers) barrier->getParent()->splitBasicBlock(barrier);
  run_llvm_passes(kernel, "function(reg2mem)");  // blocks are about to lose their dominators

  llvm::BasicBlock& start = entry.getEntryBlock();
  llvm::IRBuilder<> builder(&start, start.getFirstNonPHIOrDbgOrAlloca());
  llvm::Type* word = builder.getInt32Ty();
  llvm::Value* next = add_local_variable(kernel, llvm::ArrayType::get(word, 2), "meeting");
  llvm::Value* has_failed = builder.CreateConstInBoundsGEP1_64(word, next, 1);
  builder.CreateStore(builder.getInt32(0), has_failed);
  add_barrier(builder, spv::ScopeWorkgroup);

  auto* meet = llvm::BasicBlock::Create(entry.getContext(), "meet", &entry);
  const auto go_to_meet = [&](llvm::Instruction* terminator, llvm::Value* address, unsigned value) {
    builder.SetInsertPoint(terminator);
    builder.CreateStore(builder.getInt32(value), address);
    replace(*terminator, builder.CreateBr(meet));
  };
  for (llvm::BasicBlock& block : entry)
    if (llvm::isa_and_nonnull<llvm::ReturnInst>(block.getTerminator())) {
      const bool fails = block.getTerminator()->hasMetadata(failure_mark);
      go_to_meet(block.getTerminator(), fails ? has_failed : next, fails ? 1 : 0);
    }

  auto* end = llvm::BasicBlock::Create(entry.getContext(), "end", &entry);
  llvm::ReturnInst::Create(entry.getContext(), end);
  builder.SetInsertPoint(meet);
  add_barrier(builder, spv::ScopeWorkgroup);
  llvm::Value* goes_on = builder.CreateIsNull(builder.CreateLoad(word, has_failed));
  llvm::Value* place =
      builder.CreateSelect(goes_on, builder.CreateLoad(word, next), builder.getInt32(0));
  add_barrier(builder, spv::ScopeWorkgroup);
  llvm::SwitchInst* resume = builder.CreateSwitch(place, end);
  for (llvm::Instruction* barrier : barriers) {
    llvm::BasicBlock* after = barrier->getParent();
    const unsigned number = resume->getNumCases() + 1;
    go_to_meet(after->getSinglePredecessor()->getTerminator(), next, number);
    resume->addCase(builder.getInt32(number), after);
    barrier->eraseFromParent();
  }
  run_llvm_passes(kernel, "function(sroa)");
}

}  // namespace

void unify_barriers(kernel_module& kernel) {
  llvm::SmallVector<llvm::Instruction*> barriers = instructions_of(*kernel.entry);
  llvm::erase_if(barriers, [](const llvm::Instruction* each) { return !is_group_barrier(*each); });
  if (barriers.empty()) return;
  const llvm::PostDominatorTree tree(*kernel.entry);
  const auto is_in_branch = [&](const llvm::Instruction* barrier) {
    return !tree.dominates(barrier->getParent(), &kernel.entry->getEntryBlock());
  };
  if (kernel.properties.may_fail != 0 ||
      (!has_intel_extensions(kernel.request) && llvm::any_of(barriers, is_in_branch)))
    meet_at_one_barrier(kernel, barriers);
}

}  // namespace spoke::spirv
