#include "compiler/plugin/specialization_constants.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include "support/link_request.hpp"

namespace spoke::plugin {

std::vector<specialization_constant> declare_constants(llvm::Module& host) {
  std::vector<specialization_constant> constants;
  llvm::Function* marker = host.getFunction("__spoke_specialization_constant");
  if (marker == nullptr) return constants;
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
          host, llvm::ArrayType::get(llvm::Type::getInt8Ty(host.getContext()), number(1)),
          /*isConstant=*/true, llvm::GlobalValue::ExternalLinkage, nullptr,
          llvm::Twine(constant_symbol_prefix) + llvm::Twine(constants.size()));
      placeholder->setAlignment(llvm::Align(number(2)));
      constants.push_back({id, placeholder, number(1)});
    }
    call->replaceAllUsesWith(placeholder);
    call->eraseFromParent();
  }
  return constants;
}

void restore_constants(const std::vector<specialization_constant>& constants) {
  for (const specialization_constant& each : constants) {
    each.placeholder->replaceAllUsesWith(each.id);
    each.placeholder->eraseFromParent();
  }
}

}  // namespace spoke::plugin
