// Copies what the kernels and the exports reach into a module of its own.
#pragma once

#include <memory>

#include "compiler/plugin/device_code.hpp"

namespace llvm {
class Module;
}

namespace spoke::plugin {

// Sets each root's `device_entry`. Each function loses its host features before its callees are
// followed. What the host only declares comes from the device library, if that has it.
//
// Leaves: definitions with internal linkage; declarations of everything else, mutable variables
// included; source locations, even without -g.
std::unique_ptr<llvm::Module> clone_device_code(llvm::Module& host, device_code& code);

// Erases what the roots do not reach.
void erase_unreached(llvm::Module& device, device_code& code);

}  // namespace spoke::plugin
