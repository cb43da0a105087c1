// The compiler library's entry points.
#include <cfenv>

#include <llvm/Support/thread.h>

#include "compiler/ir/sanitizers.hpp"
#include "compiler/jit/diagnostics.hpp"
#include "compiler/jit/link_images.hpp"
#include "compiler/jit/target.hpp"
#include "support/error.hpp"

namespace spoke {
namespace {

// LLVM recurses deeply, and the caller's stack may be small.
constexpr std::optional<unsigned> compiler_stack_bytes = 256U << 20U;

compiled_kernel compile(const link_request* link, compile_request request) {
  std::fesetenv(FE_DFL_ENV);  // constant folding uses this thread's floating-point modes
  throw_on_fatal_errors();
  const std::string linked = link != nullptr ? link_images(*link, request.symbol) : "";
  if (link != nullptr) request.bitcode = linked;
  llvm::LLVMContext context;
  const diagnostic_log log(context);
  const target& destination = target_for(request.target.format);
  kernel_module kernel = load_kernel(request, context);
  // A report has to name the line, and one work-item's access.
  if (kernel.module->getModuleFlag(address_sanitizer_flag) != nullptr)
    request.target.vectorize = false;
  kernel.machine = destination.create_machine(request.target);
  pass_runner run(kernel);
  destination.lower(run);
  log.throw_if_failed();
  std::string code = destination.emit(kernel);
  return {std::move(code), kernel.properties};
}

bool try_to_compile(const link_request* link, const compile_request& request,
                    compiled_kernel& result, std::string& message) noexcept {
  bool succeeded = false;
  llvm::thread(compiler_stack_bytes, [&] {
    try {
      result = compile(link, request);
      succeeded = true;
    } catch (const error& problem) {
      result.lacks_aspect = problem.kind() == error_kind::kernel_not_supported;
      message = problem.what();
    } catch (const std::exception& problem) {
      message = problem.what();
    }
  }).join();
  return succeeded;
}

}  // namespace
}  // namespace spoke

bool spoke_compile(const spoke::compile_request& request, spoke::compiled_kernel& result,
                   std::string& message) noexcept {
  return spoke::try_to_compile(nullptr, request, result, message);
}

bool spoke_link_and_compile(const spoke::link_request& link, const spoke::compile_request& request,
                            spoke::compiled_kernel& result, std::string& message) noexcept {
  return spoke::try_to_compile(&link, request, result, message);
}
