// Runs the steps of a lowering.
#pragma once

#include <string>

#include "compiler/jit/kernel_module.hpp"

namespace spoke {

using kernel_pass = void (*)(kernel_module&);

// With SPOKE_DUMP_DIR set, verifies the IR after each step and writes it there with the step's
// time. With `only` set, runs that step and no other, as the passes' tests do.
class pass_runner {
 public:
  explicit pass_runner(kernel_module& kernel, std::string only = {});

  void operator()(llvm::StringRef name, kernel_pass pass);

  unsigned steps_run() const { return steps_run_; }

 private:
  kernel_module& kernel_;
  std::string only_;
  std::string dump_prefix_;
  unsigned steps_run_ = 0;
};

// Throws if the IR is invalid.
void verify(const kernel_module& kernel, llvm::StringRef last_step);

// Runs LLVM's own passes, given as `opt -passes=` takes them, tuned for `kernel.machine`.
void run_llvm_passes(kernel_module& kernel, llvm::StringRef pipeline);

}  // namespace spoke
