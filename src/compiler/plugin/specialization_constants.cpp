#include "compiler/plugin/specialization_constants.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <sycl/abi/image.hpp>

#include "compiler/plugin/symbols.hpp"
#include "support/link_request.hpp"

namespace spoke::plugin {
namespace {

llvm::GlobalVariable* add_placeholder(llvm::Module& parsed, std::size_t position,
                                      std::uint64_t bytes, llvm::Align alignment) {
  auto* placeholder = new llvm::GlobalVariable(
      parsed, llvm::ArrayType::get(llvm::Type::getInt8Ty(parsed.getContext()), bytes),
      /*isConstant=*/true, llvm::GlobalValue::ExternalLinkage, nullptr,
      llvm::Twine(constant_symbol_prefix) + llvm::Twine(position));
  placeholder->setAlignment(alignment);
  return placeholder;
}

// One that is const has the same value everywhere, and goes to devices as any constant does.
void declare_variables(llvm::Module& parsed, std::vector<specialization_constant>& constants) {
  const llvm::DataLayout& layout = parsed.getDataLayout();
  for (llvm::GlobalVariable& variable : parsed.globals()) {
    if (variable.isConstant() || variable.isThreadLocal() ||
        !has_mark(variable, "device_variable_mark"))
      continue;
    const llvm::Align alignment = variable.getPointerAlignment(layout);
    const std::uint64_t bytes = layout.getTypeAllocSize(variable.getValueType());
    llvm::GlobalVariable* placeholder = add_placeholder(parsed, constants.size(), bytes, alignment);
    placeholder->setConstant(false);
    variable.replaceAllUsesWith(placeholder);
    constants.push_back({&variable, placeholder, bytes | abi::device_variable_bit});
  }
}

}  // namespace

void declare_constants(llvm::Module& parsed, std::vector<specialization_constant>& constants) {
  declare_variables(parsed, constants);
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
      placeholder = add_placeholder(parsed, constants.size(), number(1), llvm::Align(number(2)));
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
