// Refuses kernels that a device cannot run, with the user's source line and the call chain.
#pragma once

#include <llvm/IR/PassManager.h>

#include "compiler/plugin/device_code.hpp"

namespace spoke::plugin {

// A kernel that seems to break a rule is inlined and folded first, and judged by what remains.
// Leaves, unless it reports an error: only direct calls without recursion, to definitions, to
// built-ins, to intrinsics, to imports, to math functions and to printf; only constant variables.
// An export may be meant for the host alone, so its violation is only recorded.
void check_device_code(llvm::Module& device, device_code& code,
                       llvm::FunctionAnalysisManager& analyses);

}  // namespace spoke::plugin
