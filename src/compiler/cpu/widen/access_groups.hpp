// Loads or stores of neighbouring fields, which can move together as whole vectors.
#pragma once

#include <memory>

#include <llvm/ADT/DenseMap.h>

#include "compiler/cpu/memory_facts.hpp"
#include "compiler/cpu/widen/transpose.hpp"

namespace spoke::cpu {

// All loads or all stores, of one size, in the order of their block, with nothing between them
// that touches memory in a way that could tell.
struct access_group {
  struct member {
    llvm::Instruction* access;
    std::int64_t element;  // from the first member's address
  };
  llvm::SmallVector<member, 4> members;

  // For loads, the writes since the first, and earlier stores that may be put off until after it.
  llvm::SmallVector<const llvm::Instruction*> writes;

  // By element, from the lowest, once the first load has been widened.
  llvm::SmallVector<llvm::Value*> loaded;
};

class access_groups {
 public:
  explicit access_groups(llvm::Function& item) : facts_(item) {}

  // Starts afresh with another block.
  void collect(llvm::BasicBlock& block, const shape_analysis& shapes);

  // Loads all at the first member and stores all at the last. Nothing if `access` is in no group.
  widened widen(vector_builder& builder, llvm::Instruction& access);

 private:
  memory_facts facts_;
  llvm::DenseMap<const llvm::Instruction*, std::shared_ptr<access_group>> groups_;
};

// Whether a load or store has a type that vector accesses take, and needs no lane-by-lane order.
bool is_plain_access(const llvm::Instruction& instruction);

}  // namespace spoke::cpu
