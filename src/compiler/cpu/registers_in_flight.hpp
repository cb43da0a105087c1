#pragma once

#include <llvm/IR/Function.h>

#include "support/compile_request.hpp"

namespace spoke::cpu {

// A short loop spends its time waiting for the last iteration's results. Several registers of
// work-items at once fill that time. This is how many are worth it: 1, 2 or 4.
// Needs: normalized control flow.
unsigned registers_in_flight(llvm::Function& kernel, const compile_request& request);

// True if the kernel does little but follow lists of different lengths, as in a sparse matrix or a
// graph. Lanes would gather everything and wait for the longest, and one at a time is faster.
bool walks_uneven_lists(llvm::Function& kernel);

}  // namespace spoke::cpu
