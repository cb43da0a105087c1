// What LLVM's analyses know of a function's addresses.
#pragma once

#include <memory>
#include <optional>

#include <llvm/IR/Instructions.h>

namespace llvm {
class AAResults;
class AssumptionCache;
class DominatorTree;
class LoopInfo;
class ScalarEvolution;
}  // namespace llvm

namespace spoke::cpu {

class memory_facts {
 public:
  explicit memory_facts(llvm::Function& function);
  ~memory_facts();

  llvm::AAResults& aliases() const;
  llvm::AssumptionCache& assumptions() const;
  llvm::DominatorTree& dominators() const;
  llvm::LoopInfo& loops() const;
  llvm::ScalarEvolution& evolution() const;

  // `to - from` in bytes, if that is a constant.
  std::optional<std::int64_t> distance(llvm::Value* from, llvm::Value* to) const;

  // Whether one work-item could tell if a load or store and `other` changed places.
  bool must_stay_in_order(const llvm::Instruction& access, const llvm::Instruction& other) const;

 private:
  struct analyses;
  std::unique_ptr<analyses> analyses_;
};

// False for what only the running thread writes: the closure, and private and local memory.
bool may_be_global(const llvm::Value* address);

}  // namespace spoke::cpu
