#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/import/steps.hpp"
#include "compiler/ir/builtins.hpp"
#include "compiler/jit/pass_runner.hpp"
#include "support/error.hpp"

namespace spoke::importer {
namespace {

bool is_to_be_inlined(const llvm::Function& function) {
  return function.hasLocalLinkage() && !function.getName().starts_with(math_builtin_prefix);
}

// What a front end says of optimisation, processors and side effects is for its own target.
void reset_attributes(llvm::Function& function) {
  if (function.isIntrinsic()) return;
  function.setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
  function.setDoesNotThrow();
  if (builtin_of(function) == builtin::fail) function.setDoesNotReturn();
  if (const std::optional<builtin> which = builtin_of(function))
    set_builtin_attributes(function, *which);
  else if (function.getName().starts_with("_Z") || function.getName().starts_with("__spirv_"))
    function.setConvergent();
  if (!is_to_be_inlined(function)) return;
  function.addFnAttr(llvm::Attribute::AlwaysInline);
  function.setConvergent();  // it may hold a barrier
}

void reset_attributes(llvm::CallBase& call) {
  call.setCallingConv(llvm::CallingConv::C);
  call.setAttributes(call.getAttributes().removeFnAttributes(call.getContext()));
  if (llvm::is_contained({llvm::Intrinsic::ptr_annotation, llvm::Intrinsic::annotation},
                         call.getIntrinsicID()))
    call.replaceAllUsesWith(call.getArgOperand(0));
  if (call.getCalledOperand()->getName().starts_with("llvm.") &&
      call.getCalledOperand()->getName().contains("annotation"))
    call.eraseFromParent();
}

void check_calls(const llvm::Function& entry, const imported_kernel& kernel) {
  for (const llvm::Instruction& instruction : llvm::instructions(entry)) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr) continue;
    const llvm::Function* callee = call->getCalledFunction();
    if (call->isInlineAsm() || !llvm::isa<llvm::CallInst>(call))
      fail(error_kind::build, "kernel '{}' has inline assembly or exceptions. Do without them",
           kernel.name);
    if (callee == nullptr)
      fail(error_kind::build,
           "kernel '{}' calls through a pointer, or with other types than the function has. Call "
           "each function by its name, as it is defined",
           kernel.name);
    if (is_to_be_inlined(*callee))
      fail(error_kind::build,
           "kernel '{}' calls {}, which is recursive or variadic. Use a loop instead", kernel.name,
           llvm::demangle(callee->getName()));
  }
}

}  // namespace

void inline_functions(program& program) {
  for (llvm::Function& function : program.module()) {
    reset_attributes(function);
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function)))
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) reset_attributes(*call);
  }
  // None of these passes moves a barrier, or asks what a call may alias.
  run_llvm_passes(program.code,
                  "globaldce,cgscc(inline<only-mandatory>,"
                  "function(lower-expect,sroa,early-cse,simplifycfg)),"
                  "function(sroa,sccp,adce,simplifycfg),globaldce");
  for (const imported_kernel& kernel : program.result.kernels)
    check_calls(program.entry_of(kernel), kernel);
}

}  // namespace spoke::importer
