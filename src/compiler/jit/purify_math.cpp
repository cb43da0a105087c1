#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/math_functions.hpp"
#include "compiler/jit/passes.hpp"

namespace spoke {
namespace {

llvm::Intrinsic::ID exact_intrinsic_for(llvm::StringRef name) {
  namespace intrinsic = llvm::Intrinsic;
  return llvm::StringSwitch<intrinsic::ID>(name)
      .Case("ceil", intrinsic::ceil)
      .Case("copysign", intrinsic::copysign)
      .Case("fabs", intrinsic::fabs)
      .Case("floor", intrinsic::floor)
      .Case("fma", intrinsic::fma)
      .Case("fmax", intrinsic::maxnum)
      .Case("fmin", intrinsic::minnum)
      .Cases({"nearbyint", "rint"}, intrinsic::roundeven)
      .Case("round", intrinsic::round)
      .Case("sqrt", intrinsic::sqrt)
      .Case("trunc", intrinsic::trunc)
      .Default(intrinsic::not_intrinsic);
}

void purify(llvm::CallInst& call, const math_function& math) {
  const llvm::Intrinsic::ID exact = exact_intrinsic_for(math.name);
  if (exact == llvm::Intrinsic::not_intrinsic) {
    call.removeFnAttr(llvm::Attribute::Memory);
    return;
  }
  llvm::IRBuilder<> builder(&call);
  const llvm::SmallVector<llvm::Value*> arguments(call.args());
  call.replaceAllUsesWith(builder.CreateIntrinsic(exact, {call.getType()}, arguments, &call));
  call.eraseFromParent();
}

}  // namespace

void purify_math(kernel_module& kernel) {
  for (llvm::Function& function : *kernel.module) {
    const std::optional<math_function> math = find_math_function(function.getName());
    if (!math || !function.isDeclaration()) continue;
    function.setDoesNotThrow();
    function.setWillReturn();
    function.setMemoryEffects(math->is_pure ? llvm::MemoryEffects::none()
                                            : llvm::MemoryEffects::argMemOnly());
    for (llvm::User* user : llvm::make_early_inc_range(function.users()))
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user);
          call && call->getCalledFunction() == &function)
        purify(*call, *math);
  }
}

}  // namespace spoke
