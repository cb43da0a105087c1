// Builds the parts of a hierarchical kernel that only the leader of each work-group runs.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/jit/group_steps.hpp"

namespace spoke {

// Blocks without phis, whose values leave them only through private variables.
struct leader_section {
  block_set blocks;  // the first is the way in
  block_set exits;
  llvm::SmallSetVector<llvm::AllocaInst*, 8> values;  // the private variables that it sets
  bool is_last = false;                               // nothing that follows has an effect
};

void add_group_barrier(llvm::IRBuilderBase& builder);

// Tells the CPU target that all work-items of a group load the same value.
void mark_same_in_group(llvm::Instruction& load);

class leader_sections {
 public:
  // Adds to the entry block.
  explicit leader_sections(llvm::Function& entry);

  // Returns a block that does this, with a copy of the section:
  //
  //   if (leader) { section; put its values and its exit in local memory; }
  //   barrier;  take the values;  go to the exit;
  llvm::BasicBlock* add(const leader_section& section);

  // Once the values are in registers, it shows which of them nobody wants.
  void erase_unread_slots();

 private:
  llvm::BasicBlock* new_block(const char* name);
  llvm::Constant* add_slot(llvm::Type* type);
  llvm::Constant* slot_for(const llvm::AllocaInst& value);
  llvm::Value* read(llvm::Type* type, llvm::Constant* slot);
  void tell(const leader_section& section, unsigned exit);
  void follow(const leader_section& section);

  llvm::Function& entry_;
  llvm::IRBuilder<> builder_;
  bool may_fail_;
  llvm::SmallVector<llvm::Constant*> slots_;
  llvm::DenseMap<const llvm::AllocaInst*, llvm::Constant*> slot_of_value_;
  llvm::Constant* exit_slot_;  // counts from 1; 0 means that the leader has failed
  llvm::Value* is_leader_ = nullptr;
};

}  // namespace spoke
