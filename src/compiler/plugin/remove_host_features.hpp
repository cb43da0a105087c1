// Takes out of a cloned function what only the host has.
//
// Leaves: __spoke_on_device() folded, and the code behind it gone; no exception handling, sanitizer
// checks, profile counters, floating-point environment or host attributes; __spoke_fail wherever
// the host would have ended the program.
#pragma once

namespace llvm {
class Function;
}

namespace spoke::plugin {

// Takes declarations too.
void remove_host_features(llvm::Function& function);

}  // namespace spoke::plugin
