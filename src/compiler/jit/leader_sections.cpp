#include "compiler/jit/leader_sections.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/builtins.hpp"

namespace spoke {
namespace {

using llvm::AllocaInst;
using llvm::BasicBlock;

// SPIR-V has no booleans in memory.
llvm::Type* stored_type(const AllocaInst& value) {
  llvm::Type* type = value.getAllocatedType();
  return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(8) : type;
}

}  // namespace

void add_group_barrier(llvm::IRBuilderBase& builder) {
  call_builtin(builder, builtin::barrier, builder.getVoidTy(),
               {builder.getInt32(static_cast<unsigned>(abi::scope::work_group))});
}

void mark_same_in_group(llvm::Instruction& load) {
  load.setMetadata(same_in_group_mark, llvm::MDNode::get(load.getContext(), {}));
}

leader_sections::leader_sections(llvm::Function& entry)
    : entry_(entry),
      builder_(entry.getEntryBlock().getTerminator()),
      may_fail_(!calls_to(builtin::fail, entry).empty()),
      exit_slot_(add_slot(builder_.getInt32Ty())) {
  llvm::SmallVector<llvm::Value*> ids;
  for (unsigned axis = 0; axis < 3; ++axis)
    ids.push_back(call_builtin(builder_, builtin::local_id, builder_.getInt64Ty(),
                               {builder_.getInt32(axis)}));
  is_leader_ = builder_.CreateIsNull(builder_.CreateOr(ids));
}

BasicBlock* leader_sections::add(const leader_section& section) {
  BasicBlock* join = new_block("join");
  if (section.is_last)
    builder_.CreateRetVoid();
  else
    follow(section);

  llvm::ValueToValueMapTy copies;
  for (const auto [index, exit] : llvm::enumerate(section.exits)) {
    copies[exit] = new_block("leave");
    if (!section.is_last) tell(section, index + 1);
    builder_.CreateBr(join);
  }
  llvm::SmallVector<BasicBlock*> blocks;
  for (BasicBlock* block : section.blocks) {
    blocks.push_back(llvm::CloneBasicBlock(block, copies, ".leader", &entry_));
    copies[block] = blocks.back();
  }
  llvm::remapInstructionsInBlocks(blocks, copies);

  BasicBlock* start = new_block("section");
  // A leader that has failed writes nothing more, and the rest must not go round for ever.
  if (may_fail_ && !section.is_last) {
    builder_.CreateStore(builder_.getInt32(0), exit_slot_);
    add_group_barrier(builder_);
  }
  builder_.CreateCondBr(is_leader_, blocks.front(), join);
  return start;
}

void leader_sections::erase_unread_slots() {
  for (llvm::Constant* slot : slots_)
    if (llvm::all_of(slot->users(), llvm::IsaPred<llvm::StoreInst>))
      while (!slot->use_empty())
        llvm::cast<llvm::Instruction>(slot->user_back())->eraseFromParent();
}

BasicBlock* leader_sections::new_block(const char* name) {
  builder_.SetInsertPoint(BasicBlock::Create(entry_.getContext(), name, &entry_));
  return builder_.GetInsertBlock();
}

llvm::Constant* leader_sections::add_slot(llvm::Type* type) {
  const llvm::DataLayout& layout = entry_.getDataLayout();
  return slots_.emplace_back(add_group_variable(*entry_.getParent(), layout.getTypeAllocSize(type),
                                                layout.getABITypeAlign(type)));
}

llvm::Constant* leader_sections::slot_for(const AllocaInst& value) {
  llvm::Constant*& slot = slot_of_value_[&value];
  if (slot == nullptr) slot = add_slot(stored_type(value));
  return slot;
}

llvm::Value* leader_sections::read(llvm::Type* type, llvm::Constant* slot) {
  llvm::LoadInst* load = builder_.CreateLoad(type, slot);
  mark_same_in_group(*load);
  return load;
}

void leader_sections::tell(const leader_section& section, unsigned exit) {
  for (AllocaInst* value : section.values)
    builder_.CreateStore(builder_.CreateZExt(builder_.CreateLoad(value->getAllocatedType(), value),
                                             stored_type(*value)),
                         slot_for(*value));
  builder_.CreateStore(builder_.getInt32(exit), exit_slot_);
}

void leader_sections::follow(const leader_section& section) {
  add_group_barrier(builder_);
  for (AllocaInst* value : section.values)
    builder_.CreateStore(builder_.CreateTrunc(read(stored_type(*value), slot_for(*value)),
                                              value->getAllocatedType()),
                         value);
  llvm::SwitchInst* dispatch =
      builder_.CreateSwitch(read(builder_.getInt32Ty(), exit_slot_), section.exits.back());
  for (const auto [index, exit] : llvm::enumerate(section.exits))
    dispatch->addCase(builder_.getInt32(index + 1), exit);
  if (!may_fail_) return;
  dispatch->setDefaultDest(new_block("abandoned"));
  builder_.CreateRetVoid();
}

}  // namespace spoke
