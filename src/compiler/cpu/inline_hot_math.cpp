#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>

#include "compiler/cpu/inline_math.hpp"
#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/ir/builtins.hpp"
#include "compiler/ir/math_functions.hpp"
#include "compiler/jit/target.hpp"

namespace spoke::cpu {
namespace {

void call_fmod(llvm::Instruction& remainder) {
  llvm::IRBuilder<> builder(&remainder);
  llvm::Type* type = remainder.getType();
  remainder.replaceAllUsesWith(
      builder.CreateCall(remainder.getModule()->getOrInsertFunction(
                             type->isFloatTy() ? "fmodf" : "fmod", type, type, type),
                         {remainder.getOperand(0), remainder.getOperand(1)}));
  remainder.eraseFromParent();
}

}  // namespace

void inline_hot_math(kernel_module& kernel) {
  constexpr unsigned first_width_with_fma = 8;
  if (native_width(kernel.request.target) < first_width_with_fma) return;
  llvm::Module& module = *kernel.module;
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(kernel.entry)))
    if (instruction.getOpcode() == llvm::Instruction::FRem &&
        (instruction.getType()->isFloatTy() || instruction.getType()->isDoubleTy()))
      call_fmod(instruction);
  std::unique_ptr<llvm::Module> library;
  for (llvm::Instruction& instruction : llvm::instructions(kernel.entry)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const std::optional<math_function> math = call ? math_function_of(*call) : std::nullopt;
    if (!math) continue;
    if (!library)
      library = llvm::cantFail(
          llvm::getLazyBitcodeModule({inline_math_bitcode(), "math"}, module.getContext()));
    const std::string name = (math_builtin_prefix + math->name + (math->is_float ? "f" : "")).str();
    if (library->getFunction(name) != nullptr)
      call->setCalledFunction(module.getOrInsertFunction(name, call->getFunctionType()));
  }
  if (!library) return;

  // Without its flags, it cannot disagree with the user's about such things as wchar_t.
  llvm::cantFail(library->materializeMetadata());
  library->eraseNamedMetadata(library->getOrInsertModuleFlagsMetadata());
  library->setTargetTriple(module.getTargetTriple());
  llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded);
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || &function == kernel.entry) continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.setAttributes({});
  }
  inline_math_builtins(kernel);
}

}  // namespace spoke::cpu
