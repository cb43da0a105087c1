// Copies what the kernels reach into a module of its own.
#pragma once

#include <memory>
#include <span>

#include "compiler/plugin/find_kernels.hpp"

namespace spoke::plugin {

// Sets each kernel's `device_entry`. Each function loses its host features before its callees are
// followed. What the host only declares comes from the device library, if that has it.
//
// Leaves: definitions with internal linkage; declarations of everything else, mutable variables
// included; source locations, even without -g.
std::unique_ptr<llvm::Module> clone_device_code(llvm::Module& host, std::span<kernel> kernels);

// Erases what the entries do not reach.
void erase_unreached(llvm::Module& device, std::span<const kernel> kernels);

}  // namespace spoke::plugin
