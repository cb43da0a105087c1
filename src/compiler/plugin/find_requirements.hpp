// Finds what each kernel and export needs: aspects, other files' functions, and specialisation
// constants.
#pragma once

#include "compiler/plugin/device_code.hpp"

namespace llvm {
class Module;
}

namespace spoke::plugin {

// Adds the aspects that device_has names. Needs: functions not yet inlined.
// Warns of a function that uses an optional feature which its device_has leaves out.
void find_declared_aspects(llvm::Module& device, device_code& code);

// Adds the rest, and lists the imports.
void find_requirements(device_code& code);

}  // namespace spoke::plugin
