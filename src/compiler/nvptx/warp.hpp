// Builds operations on the calling thread's warp, which is a SYCL sub-group.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <sycl/abi/builtins.hpp>

#include "compiler/jit/kernel_module.hpp"

namespace spoke::nvptx {

// Values are 32 or 64 bits wide. Every member of the warp must reach the code that is built.
class warp {
 public:
  warp(llvm::IRBuilderBase& builder, const kernel_module& kernel);

  llvm::Value* index() const { return index_; }  // within the work-group
  llvm::Value* lane() const { return lane_; }
  llvm::Value* members() const { return members_; }
  llvm::Value* warps_in_group() const { return warps_in_group_; }

  // True if the group's size is known to leave no partial warp.
  bool is_always_whole() const { return is_always_whole_; }

  void synchronize();
  llvm::Value* ballot(llvm::Value* predicate);
  llvm::Value* select(llvm::Value* value, llvm::Value* source_lane);

  // Every member gets the same result.
  llvm::Value* reduce(abi::operation operation, llvm::Value* value);
  llvm::Value* inclusive_scan(abi::operation operation, llvm::Value* value);

  // The value of the lane before; `first` in lane 0.
  llvm::Value* shift_right(llvm::Value* value, llvm::Value* first);

 private:
  llvm::Value* shuffle(llvm::Intrinsic::ID mode, llvm::Value* value, llvm::Value* operand);

  llvm::IRBuilderBase& builder_;
  bool has_redux_;
  bool is_always_whole_;
  llvm::Value* index_;
  llvm::Value* lane_;
  llvm::Value* members_;
  llvm::Value* mask_;
  llvm::Value* warps_in_group_;
};

}  // namespace spoke::nvptx
