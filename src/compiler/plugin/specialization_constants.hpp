// Gives each specialisation constant a symbol, whose value the run-time compiler fills in:
//
//   __spoke_specialization_constant(&id, 4, 4)   =>   @spoke.constant.0
//
// A device_global gets such a symbol too, which stands for its copy on the device.
#pragma once

#include "compiler/plugin/device_code.hpp"

namespace llvm {
class Module;
}

namespace spoke::plugin {

// Adds to `constants`.
void declare_constants(llvm::Module& parsed, std::vector<specialization_constant>& constants);

// Once the device has its copy of the code, the host's reads the default values.
void restore_constants(llvm::Module& host, const std::vector<specialization_constant>& constants);

}  // namespace spoke::plugin
