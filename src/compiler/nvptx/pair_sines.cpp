#include <array>
#include <string>

#include "compiler/nvptx/passes.hpp"

namespace spoke::nvptx {
namespace {

void pair(kernel_module& kernel, const std::string& suffix) {
  llvm::Function* sine = kernel.module->getFunction("sin" + suffix);
  llvm::Function* cosine = kernel.module->getFunction("cos" + suffix);
  if (sine == nullptr || cosine == nullptr) return;
  for (llvm::User* user : llvm::to_vector(sine->users())) {
    auto* first = llvm::dyn_cast<llvm::CallInst>(user);
    llvm::Value* angle =
        first != nullptr && first->arg_size() == 1 ? first->getArgOperand(0) : nullptr;
    if (!llvm::isa_and_nonnull<llvm::Instruction>(angle)) continue;
    const auto partner = llvm::find_if(angle->users(), [&](const llvm::User* other) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(other);
      return call != nullptr && call->getCalledFunction() == cosine &&
             call->getParent() == first->getParent();
    });
    if (partner == angle->user_end()) continue;
    auto* second = llvm::cast<llvm::CallInst>(*partner);

    llvm::BasicBlock& start = kernel.entry->getEntryBlock();
    llvm::IRBuilder<> builder(&start, start.begin());
    llvm::Type* type = angle->getType();
    const std::array results = {builder.CreateAlloca(type), builder.CreateAlloca(type)};
    builder.SetInsertPoint(first->comesBefore(second) ? first : second);
    builder.CreateCall(
        kernel.module->getOrInsertFunction("sincos" + suffix, builder.getVoidTy(), type,
                                           builder.getPtrTy(), builder.getPtrTy()),
        {angle, results[0], results[1]});
    first->replaceAllUsesWith(builder.CreateLoad(type, results[0]));
    second->replaceAllUsesWith(builder.CreateLoad(type, results[1]));
    first->eraseFromParent();
    second->eraseFromParent();
  }
}

}  // namespace

void pair_sines(kernel_module& kernel) {
  for (const char* suffix : {"f", ""}) pair(kernel, suffix);
}

}  // namespace spoke::nvptx
