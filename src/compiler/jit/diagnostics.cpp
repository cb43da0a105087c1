#include "compiler/jit/diagnostics.hpp"

#include <mutex>

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

#include "support/error.hpp"

namespace spoke {
namespace {

struct collector final : llvm::DiagnosticHandler {
  explicit collector(std::string& errors) : errors(errors) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() != llvm::DS_Error) return true;
    llvm::raw_string_ostream stream(errors);
    llvm::DiagnosticPrinterRawOStream printer(stream);
    if (!errors.empty()) stream << "; ";
    diagnostic.print(printer);
    return true;
  }

  std::string& errors;
};

thread_local bool is_compiling = false;

// The handler is the whole process's, and another library may share this LLVM.
void on_fatal_error(void* /*data*/, const char* reason, bool /*is_crash*/) {
  if (is_compiling) fail(error_kind::build, "LLVM gave up: {}", reason);
  llvm::errs() << "LLVM ERROR: " << reason << '\n';
}

}  // namespace

diagnostic_log::diagnostic_log(llvm::LLVMContext& context)
    : context_(context), previous_(context.getDiagnosticHandler()) {
  context.setDiagnosticHandler(std::make_unique<collector>(errors_));
}

diagnostic_log::~diagnostic_log() { context_.setDiagnosticHandler(std::move(previous_)); }

void diagnostic_log::throw_if_failed() const {
  if (!errors_.empty()) fail(error_kind::build, "{}", errors_);
}

void throw_on_fatal_errors() {
  static std::once_flag installed;
  std::call_once(installed, [] { llvm::install_fatal_error_handler(on_fatal_error); });
  is_compiling = true;
}

}  // namespace spoke
