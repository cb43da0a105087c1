// The steps from LLVM IR for spir64 to a neutral image, in the order they run.
#pragma once

#include <memory>
#include <string_view>

#include <llvm/IR/IRBuilder.h>

#include "compiler/jit/kernel_module.hpp"
#include "support/import_request.hpp"

namespace spoke::importer {

// spir64's address spaces. Space 0 is private memory.
enum address_space : unsigned { in_global = 1, in_constant = 2, in_local = 3, in_generic = 4 };

inline constexpr llvm::StringLiteral spir64_triple = "spir64-unknown-unknown";

// The attribute of a variable that was in local memory before address spaces were flattened.
inline constexpr llvm::StringLiteral local_mark = "spoke.local";

// The most that an array whose length is not a constant may take.
inline constexpr std::uint64_t variable_array_bytes = 4096;

struct program {
  llvm::Module& module() const { return *code.module; }
  llvm::Function& entry_of(const imported_kernel& kernel) const {
    return *code.module->getFunction(kernel.symbol);
  }

  kernel_module code;  // with no single entry
  imported_module result;
};

// These give a valid module with spir64's layout and no debug information, or throw.
std::unique_ptr<llvm::Module> read_ir(std::string_view code, llvm::LLVMContext& context);
std::unique_ptr<llvm::Module> read_spirv(std::string_view code, std::string_view default_translator,
                                         llvm::LLVMContext& context, std::string& log);

// Leaves: for each kernel its parameters in `result`, and an entry that unpacks a closure and calls
//         it. All else has internal linkage.
void build_entries(program& program);

// Leaves: the host's layout, and no address space but 0.
void flatten_address_spaces(program& program);

// Leaves: the entries as the only functions with a body; private variables in registers.
void inline_functions(program& program);

// Needs:  functions inlined, so that constant scopes and orders show.
// Leaves: Spoke's built-ins and the library's functions in place of OpenCL's and SPIR-V's.
void lower_builtins(program& program);

// Needs:  functions inlined.
// Leaves: only constants as globals. `local` variables start local memory, others that can change
//         are in `result.variables`, and each private one has a fixed size.
void place_variables(program& program);

// Needs:  all of the above, and no dead code.
// Leaves: `aspects` and `needs_groups` in `result`.
void find_needs(program& program);

// Reads the field of `imported_launch` at `offset`, in an entry.
llvm::Value* load_from_launch(llvm::IRBuilderBase& builder, llvm::Type* type, std::size_t offset);

// Empty if the module is valid.
std::string faults_in(const llvm::Module& module);

}  // namespace spoke::importer
