// SPIR-V's counterparts of LLVM's arithmetic, comparisons and conversions.
#pragma once

#include <llvm/IR/Instruction.h>
#include <spirv/unified1/spirv.hpp>

namespace spoke::spirv {

// An instruction that takes the same operands in the same order, or OpNop if there is none.
spv::Op opcode_of(const llvm::Instruction& instruction);

}  // namespace spoke::spirv
