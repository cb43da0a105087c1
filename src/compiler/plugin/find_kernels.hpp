// Reads what the headers and the front-end plugin say of each kernel and SYCL_EXTERNAL function.
#pragma once

#include "compiler/plugin/device_code.hpp"

namespace llvm {
class Module;
}

namespace spoke::plugin {

// Lists the kernels and the exports in the order of the module.
// Leaves: none of Spoke's among the module's annotations, where they would keep code alive.
device_code find_kernels(llvm::Module& host);

}  // namespace spoke::plugin
