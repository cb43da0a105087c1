// The built-ins of <sycl/abi/builtins.hpp>, as passes see them.
#pragma once

#include <cstdint>
#include <optional>

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/IRBuilder.h>
#include <sycl/abi/builtins.hpp>

namespace spoke {

enum class builtin : std::uint8_t {
  on_device,
  global_id,
  global_size,
  local_id,
  local_size,
  group_id,
  group_count,
  sub_group_id,
  sub_group_local_id,
  sub_group_max_size,
  local_memory,
  scratch_memory,
  barrier,
  shuffle,
  ballot,
  broadcast,
  reduce,
  inclusive_scan,
  exclusive_scan,
  atomic_update,
  atomic_load,
  atomic_store,
  atomic_compare_exchange,
  fence,
  is_private,
  is_local,
  fail
};

// Starts the names of math built-ins, which have a portable body that a target may replace.
inline constexpr llvm::StringLiteral math_builtin_prefix = "__spoke_math_";

// Which built-in a function is, or which one a call calls.
std::optional<builtin> builtin_of(const llvm::Value& function_or_call);

llvm::SmallVector<llvm::CallInst*> calls_to(builtin which, llvm::Function& caller);

// Calls a built-in, declaring it if need be. Overloaded ones take their suffix from `result`.
llvm::CallInst* call_builtin(llvm::IRBuilderBase& builder, builtin which, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments = {});

// Tells the optimiser what a built-in's declaration may do: ids are pure, collectives convergent.
void set_builtin_attributes(llvm::Function& declaration, builtin which);

// These throw if the argument is not a constant.
unsigned axis_of(const llvm::CallInst& id_or_size);
abi::scope scope_of(const llvm::CallInst& barrier_or_collective);
abi::operation operation_of(const llvm::CallInst& collective_or_atomic_update);

// `type` and the operands may be vectors.
llvm::Constant* identity_of(abi::operation operation, llvm::Type* type);
llvm::Value* combine(llvm::IRBuilderBase& builder, abi::operation operation, llvm::Value* left,
                     llvm::Value* right);

}  // namespace spoke
