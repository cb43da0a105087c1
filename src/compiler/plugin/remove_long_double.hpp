// Removes the uses of long double that a device can do without:
//
//   logl(2.0L)                   =>   its value
//   (float)(x * 4294967296.0L)   =>   (float)(x * 4294967296.0)
//
// The distributions of <random> scale their bits in these ways.
#pragma once

namespace llvm {
class Function;
}

namespace spoke::plugin {

// Needs: constants folded. Returns whether anything changed.
bool remove_long_double(llvm::Function& function);

}  // namespace spoke::plugin
