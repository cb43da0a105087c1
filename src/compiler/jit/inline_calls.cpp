#include <llvm/IR/InstIterator.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/jit/passes.hpp"
#include "compiler/jit/target.hpp"
#include "support/error.hpp"

namespace spoke {
namespace {

// Each round resolves one more level of calls through function pointers.
constexpr int max_rounds = 16;

bool is_math_builtin(const llvm::Function& function) {
  return function.getName().starts_with(math_builtin_prefix);
}

void force_inlining(llvm::Function& function) {
  function.removeFnAttr(llvm::Attribute::OptimizeNone);
  function.removeFnAttr(llvm::Attribute::NoInline);
  function.addFnAttr(llvm::Attribute::AlwaysInline);
}

const llvm::CallBase* find_remaining_call(const llvm::Function& entry) {
  for (const llvm::Instruction& instruction : llvm::instructions(entry)) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr) continue;
    const llvm::Function* callee = call->getCalledFunction();
    if (callee == nullptr || (!callee->isDeclaration() && !is_math_builtin(*callee))) return call;
  }
  return nullptr;
}

// Members may pass a collective padding, or a variable that only another member has set. With
// `noundef`, the optimiser would take the paths on which they do so to be unreachable.
void allow_undefined_values(llvm::Function& collective) {
  const auto relax = [&](auto& function_or_call) {
    for (unsigned index = 0; index < collective.arg_size(); ++index)
      function_or_call.removeParamAttr(index, llvm::Attribute::NoUndef);
  };
  relax(collective);
  for (llvm::User* user : collective.users())
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(user)) relax(*call);
}

void mark_for_inlining(llvm::Function& function) {
  if (const std::optional<builtin> which = builtin_of(function)) {
    set_builtin_attributes(function, *which);
    if (function.isConvergent()) allow_undefined_values(function);
  } else if (is_math_builtin(function)) {
    function.removeFnAttr(llvm::Attribute::AlwaysInline);
    function.setDoesNotAccessMemory();
    function.setWillReturn();
  } else if (!function.isDeclaration()) {
    force_inlining(function);
    function.setConvergent();  // it may hold a barrier
  }
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      call->removeFnAttr(llvm::Attribute::NoInline);
}

}  // namespace

void inline_calls(kernel_module& kernel) {
  for (llvm::Function& function : *kernel.module) mark_for_inlining(function);
  const llvm::CallBase* remaining = nullptr;
  for (int round = 0; round < max_rounds; ++round) {
    // Callees are tidied before they are copied, which keeps deep templates cheap.
    run_llvm_passes(
        kernel,
        "cgscc(inline<only-mandatory>,function(lower-expect,sroa,early-cse,simplifycfg)),"
        "function(lower-constant-intrinsics),globaldce");
    remaining = find_remaining_call(*kernel.entry);
    if (remaining == nullptr) {
      kernel.entry->removeFnAttr(llvm::Attribute::AlwaysInline);
      return;
    }
    if (remaining->getCalledFunction() == nullptr)
      run_llvm_passes(kernel, "function(instcombine<no-verify-fixpoint>,gvn)");
  }
  remaining = find_remaining_call(*kernel.entry);
  if (const llvm::Function* callee = remaining ? remaining->getCalledFunction() : nullptr)
    fail(error_kind::build, "it calls {}, which is recursive or variadic. Use a loop instead",
         callee->getName().str());
  fail(error_kind::build,
       "it calls through a pointer whose target is not a constant. Pass a "
       "function object instead");
}

void inline_math_builtins(kernel_module& kernel) {
  for (llvm::Function& function : *kernel.module)
    if (is_math_builtin(function) && !function.isDeclaration()) force_inlining(function);
  run_llvm_passes(kernel, "always-inline,globaldce");
}

}  // namespace spoke
