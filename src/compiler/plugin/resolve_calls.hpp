// Inlines and folds a kernel far enough to see what it really does:
//
//   apply(&twice, x)   =>   2 * x
//
// Calls through constant pointers become direct, and code that cannot run disappears. Only kernels
// that seem to break a rule need this.
#pragma once

#include <llvm/IR/PassManager.h>

namespace spoke::plugin {

// Leaves: calls to math built-ins, and recursion that constants do not end, as they were.
void resolve_calls(llvm::Function& entry, llvm::FunctionAnalysisManager& analyses);

// Kernels may hold polymorphic objects, but no virtual call is left to read these pointers.
void clear_virtual_tables(llvm::Module& device);

}  // namespace spoke::plugin
