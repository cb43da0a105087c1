// What each code format provides. A new target is a new folder with one of these.
#pragma once

#include <string>

#include "compiler/jit/pass_runner.hpp"

namespace spoke {

struct target {
  std::unique_ptr<llvm::TargetMachine> (*create_machine)(const compile_target&);
  void (*lower)(pass_runner&);  // starts with `prepare_kernel`
  std::string (*emit)(kernel_module&);
};

const target& target_for(code_format format);

// The steps that all targets share.
//
// Needs:  a module from `load_kernel`, still with the host's triple and data layout.
// Leaves: one function, `entry`, with its private variables in registers where that is possible.
//         Only the math built-ins remain as other definitions, and calls to them are not inlined.
//         Indexing is by bytes, so a target may change the data layout. `entry` calls:
//         - built-ins, with constant axes, scopes and operations, and no atomic or fence among
//           them: those are LLVM's own instructions, with the sync scopes named below;
//         - LLVM intrinsics, the functions of math_functions.hpp, and printf.
//         What the variant assumes is folded in: known sizes are constants, and with
//         `small_indices` each id and size has a range attribute that fits an int.
void prepare_kernel(pass_runner& run);

// Atomics of system scope have LLVM's default sync scope.
inline constexpr llvm::StringLiteral group_sync_scope = "workgroup";  // or narrower
inline constexpr llvm::StringLiteral device_sync_scope = "device";

// Inlines the math built-ins that the target has left alone.
void inline_math_builtins(kernel_module& kernel);

// Runs the back end. Throws what it reports.
std::string generate_code(kernel_module& kernel, llvm::CodeGenFileType type);

}  // namespace spoke
