// Builds the `cpu_entry` that loops over copies of an item function.
#pragma once

#include <array>

#include "compiler/cpu/item_function.hpp"

namespace spoke::cpu {

class entry_builder : public llvm::IRBuilder<> {
 public:
  // Takes over the item function's variables.
  explicit entry_builder(kernel_module& kernel);

  llvm::Function& item;
  llvm::Function& entry;
  llvm::Value* const first;
  llvm::Value* const last;
  const launch_sizes sizes;

  // The item function's arguments for the next copy. The pointers are set already.
  llvm::Value*& operator[](parameter which) { return arguments_[static_cast<unsigned>(which)]; }

  // Copies all that `start` reaches without entering one of `stops`, and continues after it.
  // `leave` adds code to each way out; it gets the stop, or null for the end of the kernel.
  void copy_region(llvm::BasicBlock& start, llvm::ArrayRef<llvm::BasicBlock*> stops = {},
                   llvm::function_ref<void(llvm::BasicBlock*)> leave = nullptr);

  // for (i = begin; i < end; i += step), where begin < end.
  void repeat(llvm::Value* begin, llvm::Value* end, std::uint64_t step,
              llvm::function_ref<void(llvm::Value*)> body);

  void when(llvm::Value* condition, llvm::function_ref<void()> body);

  // Counts through a space of `extents`, axis 0 fastest; the last axis does not wrap.
  class odometer {
   public:
    odometer(entry_builder& builder, llvm::Value* linear, llvm::ArrayRef<llvm::Value*> extents);
    llvm::Value* read(unsigned axis) const;  // 0 beyond the extents
    void advance();

   private:
    entry_builder& builder_;
    llvm::SmallVector<llvm::Value*, 3> extents_;
    llvm::SmallVector<llvm::AllocaInst*, 3> digits_;
  };

  llvm::BasicBlock* create_block(const llvm::Twine& name);
  llvm::Value* read(llvm::AllocaInst* variable);

  // Returns from the entry, and puts it in the item function's place.
  void finish();

 private:
  void adopt_variables();

  kernel_module& kernel_;
  std::array<llvm::Value*, parameter_count> arguments_{};
};

}  // namespace spoke::cpu
