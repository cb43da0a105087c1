// LLVM 22's instcombine merges a masked load into the select that alone uses it, even past a store
// to the same place. While it runs, each such load therefore has a second user.
#pragma once

#include <llvm/IR/PassInstrumentation.h>

namespace spoke {

void pin_masked_loads(llvm::PassInstrumentationCallbacks& callbacks);

}  // namespace spoke
