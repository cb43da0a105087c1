#include "compiler/plugin/specialization_constants.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include "support/link_request.hpp"

namespace spoke::plugin {

void declare_constants(llvm::Module& parsed, std::vector<specialization_constant>& constants) {
  llvm::Function* marker = parsed.getFunction("__spoke_specialization_constant");
  if (marker == nullptr) return;
  llvm::DenseMap<llvm::Constant*, llvm::GlobalVariable*> placeholders;
  for (llvm::User* user : llvm::make_early_inc_range(marker->users())) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call == nullptr) continue;
    const auto number = [&](unsigned index) {
      return llvm::cast<llvm::ConstantInt>(call->getArgOperand(index))->getZExtValue();
    };
    auto* id = llvm::cast<llvm::Constant>(call->getArgOperand(0));
    llvm::GlobalVariable*& placeholder = placeholders[id];
    if (placeholder == nullptr) {
      placeholder = new llvm::GlobalVariable(
          parsed, llvm::ArrayType::get(llvm::Type::getInt8Ty(parsed.getContext()), number(1)),
          /*isConstant=*/true, llvm::GlobalValue::ExternalLinkage, nullptr,
          llvm::Twine(constant_symbol_prefix) + llvm::Twine(constants.size()));
      placeholder->setAlignment(llvm::Align(number(2)));
      constants.push_back({id, placeholder, number(1)});
    }
    call->replaceAllUsesWith(placeholder);
    call->eraseFromParent();
  }
}

void restore_constants(llvm::Module& host, const std::vector<specialization_constant>& constants) {
  for (const specialization_constant& each : constants) {
    if (each.placeholder->getParent() != &host) continue;
    each.placeholder->replaceAllUsesWith(each.id);
    each.placeholder->eraseFromParent();
  }
}

}  // namespace spoke::plugin
