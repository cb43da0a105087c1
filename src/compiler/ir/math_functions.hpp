// The C library's math functions that kernels may call. Every target provides them all.
#pragma once

#include <optional>

#include <llvm/ADT/StringRef.h>

namespace spoke {

struct math_function {
  llvm::StringRef name;  // of the double version
  bool is_float;
  bool is_pure;  // false if it reads or writes through a pointer argument
};

// Takes "sin" or "sinf", but not "sinl".
std::optional<math_function> find_math_function(llvm::StringRef symbol);

}  // namespace spoke
