// Parses a file a second time, with __SYCL_DEVICE_ONLY__ defined, if the first parse met that name.
// The front-end plugin does it when the pass asks.
#pragma once

#include <memory>
#include <string>

namespace clang {
class CompilerInstance;
}

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace spoke::plugin {

// Call at the end of each parse, before code is generated.
void prepare_device_parse(clang::CompilerInstance& compiler);

}  // namespace spoke::plugin

// Leaves `result` null if one parse is enough, or if the second fails; then `problem` says how.
// `has_device_code` says whether the first parse found a kernel or a SYCL_EXTERNAL function.
extern "C" [[gnu::visibility("default")]] void spoke_parse_for_device(
    llvm::LLVMContext& context, bool has_device_code, std::unique_ptr<llvm::Module>& result,
    std::string& problem);
