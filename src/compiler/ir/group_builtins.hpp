// The built-ins of <sycl/abi/group_builtins.hpp>, as passes see them.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace spoke {

namespace group_builtin {
inline constexpr llvm::StringLiteral group_scope = "__spoke_group_scope";
inline constexpr llvm::StringLiteral begin_items = "__spoke_begin_items";
inline constexpr llvm::StringLiteral end_items = "__spoke_end_items";
inline constexpr llvm::StringLiteral item_id = "__spoke_item_id";
inline constexpr llvm::StringLiteral item_twin = "__spoke_item_twin";
inline constexpr llvm::StringLiteral has_item_twins = "__spoke_has_item_twins";
inline constexpr llvm::StringLiteral remember = "__spoke_remember";
inline constexpr llvm::StringLiteral recall = "__spoke_recall";
inline constexpr llvm::StringLiteral offset = "__spoke_offset";
inline constexpr llvm::StringLiteral item_memory = "__spoke_item_memory";
inline constexpr llvm::StringLiteral group_variable = "__spoke_group_variable";
inline constexpr llvm::StringLiteral group_static = "__spoke_group_static";
inline constexpr llvm::StringLiteral shuffle_among = "__spoke_shuffle_among";
inline constexpr llvm::StringLiteral barrier_among = "__spoke_barrier_among";
}  // namespace group_builtin

inline bool is_group_builtin(llvm::StringRef name) {
  using namespace group_builtin;
  return llvm::is_contained(
      {group_scope, begin_items, end_items, item_id, item_twin, has_item_twins, remember, recall,
       offset, item_memory, group_variable, group_static, shuffle_among, barrier_among},
      name);
}

inline bool is_call_to(llvm::StringRef name, const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

inline llvm::SmallVector<llvm::CallInst*> calls_to(llvm::StringRef name, llvm::Function& caller) {
  llvm::SmallVector<llvm::CallInst*> calls;
  if (caller.getParent()->getFunction(name) == nullptr) return calls;
  for (llvm::BasicBlock& block : caller)
    for (llvm::Instruction& instruction : block)
      if (is_call_to(name, instruction)) calls.push_back(llvm::cast<llvm::CallInst>(&instruction));
  return calls;
}

}  // namespace spoke
