#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/nvptx/passes.hpp"

namespace spoke::nvptx {
namespace {

namespace match = llvm::PatternMatch;

constexpr unsigned max_terms = 8;

struct split_index {
  llvm::GetElementPtrInst* address;
  llvm::SmallVector<llvm::Value*> fixed_terms{};
  llvm::SmallVector<llvm::Value*> moving_terms{};
};

// Succeeds if the terms that change in the loop do so by a constant.
bool find_terms(llvm::Value* sum, const llvm::Loop& loop, llvm::ScalarEvolution& evolution,
                split_index& index) {
  if (loop.isLoopInvariant(sum)) {
    index.fixed_terms.push_back(sum);
    return true;
  }
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  if (match::match(sum, match::m_NSWAddLike(match::m_Value(left), match::m_Value(right))))
    return index.fixed_terms.size() + index.moving_terms.size() < max_terms &&
           find_terms(left, loop, evolution, index) && find_terms(right, loop, evolution, index);
  index.moving_terms.push_back(sum);
  const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(sum));
  return walk != nullptr && walk->getLoop() == &loop &&
         llvm::isa<llvm::SCEVConstant>(walk->getStepRecurrence(evolution));
}

void rewrite(const split_index& index) {
  llvm::IRBuilder<> builder(index.address);
  llvm::Value* pointer = index.address->getPointerOperand();
  for (llvm::Value* term : llvm::concat<llvm::Value* const>(index.fixed_terms, index.moving_terms))
    pointer = builder.CreateGEP(index.address->getSourceElementType(), pointer,
                                builder.CreateSExt(term, builder.getInt64Ty()));
  index.address->replaceAllUsesWith(pointer);
  index.address->eraseFromParent();
}

}  // namespace

void split_loop_indices(kernel_module& kernel) {
  llvm::Function& entry = *kernel.entry;
  llvm::DominatorTree dominators(entry);
  llvm::LoopInfo loops(dominators);
  const llvm::TargetLibraryInfoImpl functions(kernel.module->getTargetTriple());
  llvm::TargetLibraryInfo library(functions);
  llvm::AssumptionCache assumed(entry);
  llvm::ScalarEvolution evolution(entry, library, assumed, dominators, loops);

  llvm::SmallVector<split_index> indices;
  for (llvm::Instruction& instruction : llvm::instructions(entry)) {
    auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
    const llvm::Loop* loop = loops.getLoopFor(instruction.getParent());
    llvm::Value* narrow = nullptr;
    if (address == nullptr || loop == nullptr || address->getNumIndices() != 1 ||
        address->getAddressSpace() != global_space || !address->getType()->isPointerTy() ||
        !loop->isLoopInvariant(address->getPointerOperand()) ||
        !match::match(address->getOperand(1), match::m_SExtLike(match::m_Value(narrow))))
      continue;
    split_index index{address};
    if (find_terms(narrow, *loop, evolution, index) && !index.fixed_terms.empty() &&
        !index.moving_terms.empty())
      indices.push_back(std::move(index));
  }
  for (const split_index& index : indices) rewrite(index);
}

}  // namespace spoke::nvptx
