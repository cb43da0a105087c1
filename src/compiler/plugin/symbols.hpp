// Questions about functions and variables that several steps of the pass ask.
#pragma once

#include <string>

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
class GlobalValue;
class Twine;
class DILocation;
}  // namespace llvm

namespace spoke::plugin {

// Starts the names of functions that come from the device library.
inline constexpr llvm::StringLiteral device_library_prefix = "spoke.";

// What a function's body or a variable's initialiser names, in order and without repeats.
llvm::SmallVector<llvm::GlobalValue*> globals_used_by(llvm::GlobalValue& user);

// Whether a symbol belongs to the standard library or to Spoke, and so is not the user's code.
bool is_library_symbol(llvm::StringRef symbol);

// The name as the source spells it, without a function's parameters.
std::string readable_name(llvm::StringRef symbol);

// "file:line", with the file as the command line names it.
std::string line_of(const llvm::DILocation& location);

// Makes the compilation fail. With no `location`, the message points at `function`.
void report_error(const llvm::Function& function, const llvm::DILocation* location,
                  const llvm::Twine& message);
void report_warning(const llvm::Function& function, const llvm::Twine& message);

// Whether the variable has a member whose type is the struct `mark` of <sycl/abi>.
bool has_mark(const llvm::GlobalValue& variable, llvm::StringRef mark);

}  // namespace spoke::plugin
