// Runs several rows of a band through their loops together, so that what all of them read is
// loaded once, as one operand of a matrix product is:
//
//   for (k) s += a[y][k] * b[k][x];   =>   for (k) { t = b[k][x]; s0 += a[y][k] * t;
//                                                                 s1 += a[y + 1][k] * t; }
//
// The rows must take the same way up to the end of the last loop. A test that comes before any
// store, such as a check of bounds, may depend on the row: if the rows disagree, they give up.
#pragma once

#include <optional>

#include "compiler/cpu/item_function.hpp"

namespace spoke::cpu {

struct joint_rows {
  unsigned count;             // from parameter y on
  llvm::BasicBlock* start;    // in the item function, but unreachable there
  llvm::BasicBlock* refusal;  // reached, with nothing done, if the rows must run one by one
};

// Nothing unless it is possible and pays. Needs a widened item function.
std::optional<joint_rows> join_rows(llvm::Function& item, const compile_target& target);

}  // namespace spoke::cpu
