// What of the host can come along to NVPTX, and what cannot.
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/nvptx/passes.hpp"
#include "support/error.hpp"

namespace spoke::nvptx {
namespace {

bool is_long_double(const llvm::Value* value) {
  const llvm::Type* type = value->getType()->getScalarType();
  return type->isX86_FP80Ty() || type->isFP128Ty();
}

bool is_available(const llvm::Function& callee) {
  if (!callee.isIntrinsic()) return !callee.isDeclaration() || callee.getName() == "vprintf";
  if (callee.isTargetIntrinsic()) return callee.getName().starts_with("llvm.nvvm.");
  switch (callee.getIntrinsicID()) {
    case llvm::Intrinsic::addressofreturnaddress:
    case llvm::Intrinsic::clear_cache:
    case llvm::Intrinsic::frameaddress:
    case llvm::Intrinsic::get_rounding:
    case llvm::Intrinsic::returnaddress:
    case llvm::Intrinsic::set_rounding:
    case llvm::Intrinsic::thread_pointer:
      return false;
    default:
      return !callee.isConstrainedFPIntrinsic();
  }
}

// LLVM replaces a private copy of a generic constant with the constant, even after its address has
// been cast to private memory.
void move_to_global_space(llvm::GlobalVariable& generic) {
  auto* global = new llvm::GlobalVariable(
      *generic.getParent(), generic.getValueType(), generic.isConstant(), generic.getLinkage(),
      generic.getInitializer(), "", &generic, llvm::GlobalValue::NotThreadLocal, global_space);
  global->copyAttributesFrom(&generic);
  global->takeName(&generic);
  generic.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(global, generic.getType()));
  generic.eraseFromParent();
}

}  // namespace

void retarget(kernel_module& kernel) {
  llvm::Module& module = *kernel.module;
  // The driver turns its optimiser off for PTX that has debug information.
  llvm::StripDebugInfo(module);
  module.setTargetTriple(kernel.machine->getTargetTriple());
  module.setDataLayout(kernel.machine->createDataLayout());
  for (llvm::Function& function : module) {
    for (const char* name : {"target-cpu", "target-features", "tune-cpu", "frame-pointer"})
      function.removeFnAttr(name);
    function.setUWTableKind(llvm::UWTableKind::None);
  }
  for (llvm::GlobalObject& object : module.global_objects()) {
    object.setComdat(nullptr);
    object.setSection("");
  }
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals()))
    if (variable.getAddressSpace() == 0 && variable.hasInitializer() &&
        !variable.getName().starts_with("llvm."))
      move_to_global_space(variable);
}

void reject_unsupported(kernel_module& kernel) {
  for (const llvm::Function& function : *kernel.module) {
    if (!function.use_empty() && !is_available(function))
      fail(error_kind::build, "it calls {}, which an NVIDIA GPU does not have",
           function.getName().str());
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      if (is_long_double(&instruction) ||
          llvm::any_of(instruction.operand_values(), is_long_double))
        fail(error_kind::build,
             "it uses a floating-point type wider than 64 bits, which an NVIDIA GPU does not "
             "have. Use double.");
  }
}

}  // namespace spoke::nvptx
