// SPIR-V in LLVM's IR. What LLVM has no instruction for is a call to a function whose name holds
// its number in SPIR-V's specification, followed by the types:
//
//   spirv.op.224.void      an instruction       spirv.opencl.57.float   a function of OpenCL.std
//   spirv.variable.28.i64  a built-in variable, with the axis as its argument if it has three
#pragma once

#include <spirv/unified1/OpenCL.std.h>

#include <cstdint>
#include <optional>

#include <llvm/IR/IRBuilder.h>
#include <spirv/unified1/spirv.hpp>

#include "compiler/jit/common_steps.hpp"

namespace spoke::spirv {

inline constexpr unsigned generic_space = 0;
inline constexpr unsigned constant_space = 2;
inline constexpr unsigned local_space = 3;
inline constexpr unsigned private_space = 5;

// Attributes of the entry, which become execution modes.
inline constexpr llvm::StringLiteral sub_group_size_attribute = "spirv-sub-group-size";
inline constexpr llvm::StringLiteral group_size_attribute = "spirv-group-size";  // "x,y,z"

enum class call_kind : std::uint8_t { op, opencl, variable };

struct spirv_call {
  call_kind kind;
  unsigned number;
};

std::optional<spirv_call> spirv_call_of(const llvm::Value& value);

using operands = llvm::ArrayRef<llvm::Value*>;

// A pointer points to bytes, unless its argument has a `byref` type.
llvm::CallInst* call_op(llvm::IRBuilderBase& builder, spv::Op op, llvm::Type* result,
                        operands arguments);
llvm::CallInst* call_opencl(llvm::IRBuilderBase& builder, OpenCLLIB::Entrypoints function,
                            llvm::Type* result, operands arguments);
llvm::CallInst* read_variable(llvm::IRBuilderBase& builder, spv::BuiltIn variable,
                              std::optional<unsigned> axis = {});

inline constexpr unsigned all_memory = unsigned{spv::MemorySemanticsWorkgroupMemoryMask} |
                                       spv::MemorySemanticsCrossWorkgroupMemoryMask;

void add_barrier(llvm::IRBuilderBase& builder, spv::Scope scope);

// All of a kernel's must fit in `spirv_reserved_local_bytes`.
llvm::GlobalVariable* add_local_variable(kernel_module& kernel, llvm::Type* type,
                                         llvm::StringRef name);

// At the start of the builder's function.
llvm::AllocaInst* add_private_variable(llvm::IRBuilderBase& builder, llvm::Type* type,
                                       unsigned space = generic_space);

// A list that stays as it is while a pass adds and removes instructions.
llvm::SmallVector<llvm::Instruction*> instructions_of(llvm::Function& function);

// `value` may be null if nothing uses the instruction.
void replace(llvm::Instruction& instruction, llvm::Value* value);

inline bool is_legal_width(unsigned bits) {
  return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

}  // namespace spoke::spirv
