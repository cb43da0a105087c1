#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/jit/common_steps.hpp"

namespace spoke {

void skip_items_past_the_range(llvm::Function& entry, unsigned dimensions) {
  llvm::BasicBlock& start = entry.getEntryBlock();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(start))
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        variable && variable->isStaticAlloca() && variable != &start.front())
      variable->moveBefore(start.begin());
  llvm::BasicBlock* body = start.splitBasicBlock(start.getFirstNonPHIOrDbgOrAlloca(), "body");
  auto* outside = llvm::BasicBlock::Create(entry.getContext(), "outside", &entry);
  llvm::IRBuilder<> builder(outside);
  builder.CreateRetVoid();

  start.getTerminator()->eraseFromParent();
  builder.SetInsertPoint(&start);
  llvm::SmallVector<llvm::Value*> inside;
  for (unsigned axis = 0; axis < dimensions; ++axis) {
    const auto ask = [&](builtin which) {
      return call_builtin(builder, which, builder.getInt64Ty(), {builder.getInt32(axis)});
    };
    llvm::Value* id = ask(builtin::global_id);
    inside.push_back(builder.CreateICmpULT(id, ask(builtin::global_size)));
  }
  builder.CreateCondBr(builder.CreateAnd(inside), body, outside);
}

bool writes_to_closure(const llvm::Argument& closure) {
  const llvm::Function& entry = *closure.getParent();
  llvm::SmallVector<const llvm::Value*> objects;
  for (const llvm::Instruction& instruction : llvm::instructions(entry)) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      llvm::getUnderlyingObjects(store->getPointerOperand(), objects, nullptr, 0);
    else if (const auto* transfer = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
      llvm::getUnderlyingObjects(transfer->getDest(), objects, nullptr, 0);
  }
  return llvm::is_contained(objects, &closure);
}

void load_global_pointers(llvm::Argument& closure) {
  llvm::Function& entry = *closure.getParent();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(entry))) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (load == nullptr || !load->getType()->isPointerTy() ||
        llvm::getUnderlyingObject(load->getPointerOperand(), 0) != &closure)
      continue;
    llvm::IRBuilder<> builder(load);
    llvm::LoadInst* global = builder.CreateAlignedLoad(builder.getPtrTy(global_space),
                                                       load->getPointerOperand(), load->getAlign());
    global->copyMetadata(*load);
    load->replaceAllUsesWith(builder.CreateAddrSpaceCast(global, load->getType()));
    load->eraseFromParent();
  }
}

}  // namespace spoke
