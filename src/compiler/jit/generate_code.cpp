#include <llvm/IR/LegacyPassManager.h>

#include "compiler/jit/diagnostics.hpp"
#include "compiler/jit/target.hpp"
#include "support/error.hpp"

namespace spoke {

std::string generate_code(kernel_module& kernel, llvm::CodeGenFileType type) {
  verify(kernel, "lowering");  // back ends crash on invalid code
  const diagnostic_log log(kernel.module->getContext());
  llvm::SmallString<0> code;
  llvm::raw_svector_ostream stream(code);
  llvm::legacy::PassManager passes;
  if (kernel.machine->addPassesToEmitFile(passes, stream, nullptr, type))
    fail(error_kind::build, "this LLVM cannot write code for {}",
         kernel.request.target.architecture);
  passes.run(*kernel.module);
  log.throw_if_failed();
  return std::string(code);
}

}  // namespace spoke
