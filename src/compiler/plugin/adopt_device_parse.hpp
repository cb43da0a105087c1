// Takes device code from the second parse of a file that tests __SYCL_DEVICE_ONLY__.
#pragma once

#include <memory>

#include "compiler/plugin/device_code.hpp"

namespace llvm {
class Module;
}

namespace spoke::plugin {

// Returns the module that the roots of `code` now point into; null if there is one parse only.
// A kernel that the second parse lacks keeps the host's code, with a warning.
std::unique_ptr<llvm::Module> adopt_device_parse(llvm::Module& host, device_code& code);

}  // namespace spoke::plugin
