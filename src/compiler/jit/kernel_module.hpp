// One kernel on its way from neutral IR to a target's code.
#pragma once

#include <memory>

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "support/compile_request.hpp"

namespace spoke {

struct kernel_module {
  const compile_request& request;
  std::unique_ptr<llvm::Module> module;
  llvm::Function* entry = nullptr;  // a pass that replaces the function updates this
  std::unique_ptr<llvm::TargetMachine> machine;
  kernel_properties properties;
};

// Adds a line to what SPOKE_REPORT says of the kernel, if there is room.
void remark(kernel_module& kernel, std::string_view line);

// Reads the request's kernel, and what it reaches, into an internal-linkage module.
kernel_module load_kernel(const compile_request& request, llvm::LLVMContext& context);

}  // namespace spoke
