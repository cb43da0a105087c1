// Refuses kernels that a device cannot run, with the user's source line and the call chain.
#pragma once

#include <span>

#include <llvm/IR/PassManager.h>

#include "compiler/plugin/find_kernels.hpp"

namespace spoke::plugin {

// A kernel that seems to break a rule is inlined and folded first, and judged by what remains.
// Leaves, unless it reports an error: only direct calls without recursion, to definitions, to
// built-ins, to intrinsics, to math functions and to printf; only constant variables.
void check_device_code(llvm::Module& device, std::span<const kernel> kernels,
                       llvm::FunctionAnalysisManager& analyses);

}  // namespace spoke::plugin
