#include <map>

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"

namespace spoke::spirv {
namespace {

bool is_only_read(const llvm::Value& pointer) {
  return llvm::all_of(pointer.users(), [](const llvm::User* user) {
    return llvm::isa<llvm::LoadInst>(user) ||
           (llvm::isa<llvm::GetElementPtrInst>(user) && is_only_read(*user));
  });
}

bool is_address_arithmetic(const llvm::Instruction& step,
                           llvm::ArrayRef<const llvm::Value*> constant_memory) {
  if (!step.getType()->isIntOrPtrTy() || !llvm::isSafeToSpeculativelyExecute(&step)) return false;
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&step))
    return load->isSimple() &&
           llvm::is_contained(constant_memory,
                              load->getPointerOperand()->stripInBoundsConstantOffsets());
  return llvm::isa<llvm::GetElementPtrInst, llvm::BinaryOperator, llvm::CastInst>(step);
}

}  // namespace

void share_addresses(kernel_module& kernel) {
  llvm::SmallVector<const llvm::Value*, 2> constant_memory;
  for (const llvm::Argument& parameter : kernel.entry->args())
    if (parameter.hasByValAttr() && is_only_read(parameter)) constant_memory.push_back(&parameter);
  const llvm::DominatorTree tree(*kernel.entry);
  std::map<std::pair<unsigned, llvm::SmallVector<llvm::Value*, 2>>, llvm::Instruction*> latest;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(kernel.entry))
    for (llvm::Instruction& step : llvm::make_early_inc_range(*block)) {
      if (!is_address_arithmetic(step, constant_memory)) continue;
      llvm::Instruction*& twin =
          latest[{step.getOpcode(), llvm::to_vector<2>(step.operand_values())}];
      // Where one follows the other, sharing would keep a value alive through all that is between.
      const bool is_shared =
          twin != nullptr && twin->isIdenticalToWhenDefined(&step) &&
          (tree.dominates(twin, &step) ||
           !llvm::isPotentiallyReachable(twin->getParent(), block, nullptr, &tree));
      if (!is_shared) {
        twin = &step;
        continue;
      }
      llvm::BasicBlock* fork = tree.findNearestCommonDominator(twin->getParent(), block);
      if (fork != twin->getParent()) {
        twin->moveBefore(fork->getTerminator()->getIterator());
        twin->dropUBImplyingAttrsAndMetadata();
      }
      twin->andIRFlags(&step);
      llvm::combineMetadataForCSE(twin, &step, /*DoesKMove=*/true);
      replace(step, twin);
    }
}

}  // namespace spoke::spirv
