// What the host's module needs once the kernels have left it.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class GlobalValue;
class GlobalVariable;
class Module;
}  // namespace llvm

namespace spoke::plugin {

// Erases those of `candidates` that nothing uses, then what only they used.
void erase_unused(llvm::ArrayRef<llvm::GlobalValue*> candidates);

// Hides the inline functions and templates that lead to a descriptor. Two shared libraries may
// hold different kernels under one name, and neither may get the other's.
void hide_launchers(llvm::GlobalVariable& descriptors);

// Gives each built-in that is still called a body. Atomics and fences work, and the rest throw.
void define_host_builtins(llvm::Module& host);

}  // namespace spoke::plugin
