// All variants of a kernel must give the same bits. IEEE arithmetic does, however it is optimised;
// these deal with the rest.
#pragma once

#include <string_view>

#include "compiler/jit/argument_uses.hpp"

namespace spoke {

// Whether its result depends on who works it out: the compiler, a library or an instruction.
bool is_approximation(const llvm::Instruction& instruction);

// Why knowing more of its arguments could change a kernel's results; empty if it could not.
// Needs: `fix_contraction` done.
std::string_view risk_to_rounding(const kernel_module& kernel, const argument_uses& uses);

// For the CPU, where a variant may find an operand uniform and so call another routine.
// Needs:  a widened kernel.
// Leaves: it unchanged, and `scalar_math` set.
void count_scalar_math(kernel_module& kernel);

}  // namespace spoke
