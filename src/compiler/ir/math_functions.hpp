// The C library's math functions that kernels may call. Every target provides them all.
#pragma once

#include <optional>

#include <llvm/ADT/StringRef.h>

namespace llvm {
class CallInst;
}

namespace spoke {

struct math_function {
  llvm::StringRef name;  // of the double version
  bool is_float;
  bool is_pure;  // false if it reads or writes through a pointer argument
};

// Takes "sin" or "sinf", but not "sinl".
std::optional<math_function> find_math_function(llvm::StringRef symbol);

// Also takes a call to the matching LLVM intrinsic, but only one that gives a float or a double.
std::optional<math_function> math_function_of(const llvm::CallInst& call);

}  // namespace spoke
