// Puts the device module into the host's object file, as <sycl/abi/image.hpp> lays it out.
#pragma once

#include "compiler/plugin/device_code.hpp"

namespace llvm {
class Module;
}

namespace spoke::plugin {

// Returns the array of descriptors.
// Leaves: each call to __spoke_kernel replaced by the address of a descriptor; the image
// registered before the user's static constructors, and unregistered after their destructors.
llvm::GlobalVariable& embed_image(llvm::Module& host, llvm::Module& device,
                                  const device_code& code);

}  // namespace spoke::plugin
