#include "compiler/plugin/clone_device_code.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/math_functions.hpp"
#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/device_library.hpp"
#include "compiler/plugin/remove_host_features.hpp"
#include "compiler/plugin/symbols.hpp"

namespace spoke::plugin {
namespace {

bool is_provided_by_targets(llvm::StringRef symbol) {
  return symbol == "printf" || find_math_function(symbol).has_value();
}

// Declares a global in the device module when a clone first names it, and defines it on request.
class cloner final : public llvm::ValueMaterializer {
 public:
  explicit cloner(llvm::Module& device) : device_(device) {}

  // Each parse has a compile unit of its own.
  llvm::Function* map_root(const llvm::Function& original) {
    if (const llvm::NamedMDNode* units = original.getParent()->getNamedMetadata("llvm.dbg.cu"))
      for (const llvm::MDNode* unit : units->operands())
        if (!clones_.getMappedMD(unit)) add_compile_unit(*llvm::cast<llvm::DICompileUnit>(unit));
    return llvm::cast<llvm::Function>(map(original));
  }

  llvm::Constant* map(const llvm::Constant& original) {
    return llvm::MapValue(&original, clones_, llvm::RF_None, nullptr, this);
  }

  void define(llvm::GlobalValue& clone) {
    llvm::GlobalValue* original = originals_.lookup(&clone);
    if (auto* function = llvm::dyn_cast<llvm::Function>(&clone)) {
      if (original != nullptr) clone_body(*llvm::cast<llvm::Function>(original), *function);
      remove_host_features(*function);
    } else if (original != nullptr) {
      llvm::cast<llvm::GlobalVariable>(clone).setInitializer(
          map(*llvm::cast<llvm::GlobalVariable>(original)->getInitializer()));
    }
    if (original != nullptr) clone.setLinkage(llvm::GlobalValue::InternalLinkage);
  }

  llvm::Value* materialize(llvm::Value* value) override {
    if (auto* alias = llvm::dyn_cast<llvm::GlobalAlias>(value)) return map(*alias->getAliasee());
    if (auto* function = llvm::dyn_cast<llvm::Function>(value)) return declare(*function);
    if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value)) return declare(*variable);
    // The host picks one of an ifunc's bodies as it loads, so no device has it.
    if (auto* ifunc = llvm::dyn_cast<llvm::GlobalIFunc>(value))
      return new_function(llvm::cast<llvm::FunctionType>(ifunc->getValueType()), ifunc->getName());
    return nullptr;
  }

 private:
  // The unit's lists describe the whole source file, host code included, and are left out.
  void add_compile_unit(const llvm::DICompileUnit& original) {
    auto unit = llvm::MDNode::replaceWithDistinct(original.clone());
    auto* slim = llvm::cast<llvm::DICompileUnit>(unit);
    slim->replaceEnumTypes(nullptr);
    slim->replaceRetainedTypes(nullptr);
    slim->replaceGlobalVariables(nullptr);
    slim->replaceImportedEntities(nullptr);
    slim->replaceMacros(nullptr);
    clones_.MD()[&original].reset(slim);
    device_.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(slim);
  }

  llvm::Function* from_library(const llvm::Function& wanted) {
    if (!library_)
      library_ = llvm::cantFail(llvm::parseBitcodeFile({device_library_bitcode(), "device library"},
                                                       device_.getContext()));
    llvm::Function* found = library_->getFunction(wanted.getName());
    const bool fits =
        found && !found->isDeclaration() && found->getFunctionType() == wanted.getFunctionType();
    return fits ? found : nullptr;
  }

  llvm::Function* new_function(llvm::FunctionType* type, const llvm::Twine& name) {
    return llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, name, device_);
  }

  llvm::Value* declare(llvm::Function& original) {
    const llvm::StringRef name = original.getName();
    const bool is_provided = is_provided_by_targets(name);
    if (is_provided && original.isDeclaration()) original.removeFnAttr(external_annotation);
    if (original.isDeclarationForLinker() && !is_provided && !original.isIntrinsic())
      if (const llvm::Function* supplied = from_library(original)) return map(*supplied);

    if (original.isDeclaration() || (is_provided && original.isDeclarationForLinker()))
      return device_.getOrInsertFunction(name, original.getFunctionType(), original.getAttributes())
          .getCallee();

    // A body under a C library name would be taken for that function.
    llvm::StringRef prefix = is_provided ? "user." : "";
    if (original.getParent() == library_.get()) prefix = device_library_prefix;
    llvm::Function* clone = new_function(original.getFunctionType(), prefix + name);
    originals_[clone] = &original;
    return clone;
  }

  llvm::Value* declare(llvm::GlobalVariable& original) {
    if (has_mark(original, "group_static_mark"))
      return new llvm::GlobalVariable(device_, original.getValueType(), /*isConstant=*/true,
                                      llvm::GlobalValue::InternalLinkage,
                                      llvm::Constant::getNullValue(original.getValueType()));
    auto* clone =
        new llvm::GlobalVariable(device_, original.getValueType(), original.isConstant(),
                                 llvm::GlobalValue::ExternalLinkage, nullptr, original.getName());
    clone->setAlignment(original.getAlign());
    clone->setUnnamedAddr(original.getUnnamedAddr());
    if (!original.isConstant() || !original.hasInitializer() || original.isThreadLocal()) {
      clone->setThreadLocalMode(original.getThreadLocalMode());
      return clone;
    }
    originals_[clone] = &original;
    // Plain data comes at once: the messages of assertions are made from strings.
    if (llvm::isa<llvm::ConstantData>(original.getInitializer())) define(*clone);
    return clone;
  }

  void clone_body(const llvm::Function& original, llvm::Function& clone) {
    for (auto [from, to] : llvm::zip(original.args(), clone.args())) clones_[&from] = &to;
    llvm::SmallVector<llvm::ReturnInst*> returns;
    llvm::CloneFunctionInto(&clone, &original, clones_, llvm::CloneFunctionChangeType::ClonedModule,
                            returns, "", nullptr, nullptr, this);
  }

  llvm::Module& device_;
  std::unique_ptr<llvm::Module> library_;
  llvm::ValueToValueMapTy clones_;
  llvm::DenseMap<llvm::GlobalValue*, llvm::GlobalValue*> originals_;  // of what gets a definition
};

// Visits each global once, before looking at what it uses.
llvm::SetVector<llvm::GlobalValue*> walk(device_code& code,
                                         llvm::function_ref<void(llvm::GlobalValue&)> visit) {
  llvm::SetVector<llvm::GlobalValue*> reached;
  for (const device_root* root : code.roots()) reached.insert(root->device_entry);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    visit(*reached[next]);
    reached.insert_range(globals_used_by(*reached[next]));
  }
  return reached;
}

}  // namespace

std::unique_ptr<llvm::Module> clone_device_code(llvm::Module& host, device_code& code) {
  auto device = std::make_unique<llvm::Module>("spoke", host.getContext());
  device->setTargetTriple(host.getTargetTriple());
  device->setDataLayout(host.getDataLayout());
  cloner copies(*device);
  for (device_root* root : code.roots()) root->device_entry = copies.map_root(*root->host_entry);
  walk(code, [&](llvm::GlobalValue& clone) { copies.define(clone); });
  return device;
}

void erase_unreached(llvm::Module& device, device_code& code) {
  const auto reached = walk(code, [](llvm::GlobalValue&) {});
  llvm::SmallVector<llvm::GlobalValue*> unreached;
  for (llvm::GlobalValue& global : device.global_values())
    if (!reached.contains(&global)) unreached.push_back(&global);
  for (llvm::GlobalValue* global : unreached) {
    global->replaceAllUsesWith(llvm::Constant::getNullValue(global->getType()));
    global->eraseFromParent();
  }
}

}  // namespace spoke::plugin
