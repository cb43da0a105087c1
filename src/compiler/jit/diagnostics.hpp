// LLVM's default answer to an error is to end the process. This turns errors into exceptions.
#pragma once

#include <memory>
#include <string>

#include <llvm/IR/LLVMContext.h>

namespace spoke {

// Collects a context's errors while it lives, and drops its warnings.
class diagnostic_log {
 public:
  explicit diagnostic_log(llvm::LLVMContext& context);
  ~diagnostic_log();
  diagnostic_log(const diagnostic_log&) = delete;
  diagnostic_log& operator=(const diagnostic_log&) = delete;

  void throw_if_failed() const;

 private:
  llvm::LLVMContext& context_;
  std::unique_ptr<llvm::DiagnosticHandler> previous_;
  std::string errors_;
};

// From now on, LLVM's fatal errors on the calling thread throw.
void throw_on_fatal_errors();

}  // namespace spoke
