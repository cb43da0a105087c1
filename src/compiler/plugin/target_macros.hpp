// Warns, once for a file, when it tests a macro by which DPC++ names the target. Spoke's kernels
// are for every target and so get none, and some programs then compile their kernels to nothing.
#pragma once

namespace clang {
class CompilerInstance;
}

namespace spoke::plugin {

// Call at the start of each parse.
void watch_target_macros(clang::CompilerInstance& compiler);

}  // namespace spoke::plugin
