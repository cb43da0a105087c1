// The compiler library's entry point.
#include <cfenv>

#include <llvm/Support/thread.h>

#include "compiler/jit/diagnostics.hpp"
#include "compiler/jit/target.hpp"
#include "support/error.hpp"

namespace spoke {
namespace {

// LLVM recurses deeply, and the caller's stack may be small.
constexpr std::optional<unsigned> compiler_stack_bytes = 256U << 20U;

compiled_kernel compile(const compile_request& request) {
  std::fesetenv(FE_DFL_ENV);  // constant folding uses this thread's floating-point modes
  throw_on_fatal_errors();
  llvm::LLVMContext context;
  const diagnostic_log log(context);
  const target& destination = target_for(request.target.format);
  kernel_module kernel = load_kernel(request, context);
  kernel.machine = destination.create_machine(request.target);
  pass_runner run(kernel);
  destination.lower(run);
  log.throw_if_failed();
  std::string code = destination.emit(kernel);
  return {std::move(code), kernel.properties};
}

}  // namespace
}  // namespace spoke

bool spoke_compile(const spoke::compile_request& request, spoke::compiled_kernel& result,
                   std::string& message) noexcept {
  bool succeeded = false;
  llvm::thread(spoke::compiler_stack_bytes, [&] {
    try {
      result = spoke::compile(request);
      succeeded = true;
    } catch (const spoke::error& problem) {
      result.lacks_aspect = problem.kind() == spoke::error_kind::kernel_not_supported;
      message = problem.what();
    } catch (const std::exception& problem) {
      message = problem.what();
    }
  }).join();
  return succeeded;
}
