// The neutral form has one address space. Each target finds the others again from where a pointer
// comes from.
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "compiler/import/steps.hpp"
#include "compiler/jit/constant_bytes.hpp"
#include "support/error.hpp"

namespace spoke::importer {
namespace {

class flattener final : llvm::ValueMapTypeRemapper, llvm::ValueMaterializer {
 public:
  flattener(llvm::Module& source, llvm::Module& destination)
      : source_(source), destination_(destination) {}

  void move_all() {
    for (llvm::GlobalVariable& variable : source_.globals()) {
      keep_layout(variable);
      twins_[&variable] = declare(variable);
    }
    for (llvm::Function& function : source_) twins_[&function] = declare(function);
    for (llvm::GlobalVariable& variable : source_.globals())
      if (variable.hasInitializer())
        llvm::cast<llvm::GlobalVariable>(twins_[&variable])
            ->setInitializer(mapper().mapConstant(*variable.getInitializer()));
    for (llvm::Function& function : source_)
      if (!function.isDeclaration())
        move_body(function, *llvm::cast<llvm::Function>(twins_[&function]));

    for (llvm::Function& function : llvm::make_early_inc_range(destination_))
      if (const auto renamed = llvm::Intrinsic::remangleIntrinsicFunction(&function)) {
        function.replaceAllUsesWith(*renamed);
        function.eraseFromParent();
      }
  }

 private:
  llvm::ValueMapper mapper() {
    return {twins_, llvm::RF_NoModuleLevelChanges | llvm::RF_IgnoreMissingLocals, this, this};
  }

  llvm::Type* remapType(llvm::Type* type) override {
    // Events and their kin are handles that nothing looks into.
    if (type->isPointerTy() || type->isTargetExtTy())
      return llvm::PointerType::getUnqual(type->getContext());
    if (llvm::Type* known = types_.lookup(type)) return known;
    llvm::SmallVector<llvm::Type*> parts;
    for (llvm::Type* part : type->subtypes()) parts.push_back(remapType(part));
    return types_[type] = type->subtypes().equals(parts) ? type : rebuilt(*type, parts);
  }

  static llvm::Type* rebuilt(const llvm::Type& type, llvm::ArrayRef<llvm::Type*> parts) {
    if (const auto* record = llvm::dyn_cast<llvm::StructType>(&type))
      return llvm::StructType::get(type.getContext(), parts, record->isPacked());
    if (type.isArrayTy()) return llvm::ArrayType::get(parts[0], type.getArrayNumElements());
    if (type.isVectorTy()) return type.getWithNewType(parts[0]);
    return llvm::FunctionType::get(parts[0], parts.drop_front(), type.isFunctionVarArg());
  }

  llvm::Value* materialize(llvm::Value* value) override {
    if (auto* alias = llvm::dyn_cast<llvm::GlobalAlias>(value))
      return mapper().mapValue(*alias->getAliasee());
    auto* cast = llvm::dyn_cast<llvm::ConstantExpr>(value);
    if (cast == nullptr || cast->getOpcode() != llvm::Instruction::AddrSpaceCast) return nullptr;
    return mapper().mapValue(*cast->getOperand(0));
  }

  // The two layouts differ for integers of more than 64 bits.
  bool changes_layout(llvm::Type* type) {
    if (!type->isSized()) return false;
    const llvm::DataLayout& before = source_.getDataLayout();
    const llvm::DataLayout& after = destination_.getDataLayout();
    if (const auto known = changes_.find(type); known != changes_.end()) return known->second;
    const bool changes =
        type->isAggregateType()
            ? llvm::any_of(type->subtypes(), [&](llvm::Type* part) { return changes_layout(part); })
            : before.getABITypeAlign(type) != after.getABITypeAlign(remapType(type));
    return changes_[type] = changes;
  }

  void keep_layout(llvm::GlobalVariable& variable) {
    variable.setAlignment(variable.getPointerAlignment(variable.getDataLayout()));
    if (!variable.hasInitializer() || !changes_layout(variable.getValueType())) return;
    const constant_bytes contents(variable);
    if (!contents.addresses.empty()) refuse_wide_integers();
    variable.replaceInitializer(
        llvm::ConstantDataArray::get(variable.getContext(), contents.words));
    llvm::convertUsersOfConstantsToInstructions({&variable});
  }

  void keep_layout(llvm::Instruction& instruction) {
    if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
        address && changes_layout(address->getSourceElementType())) {
      llvm::IRBuilder<> builder(address);
      address->replaceAllUsesWith(
          builder.CreatePtrAdd(address->getPointerOperand(),
                               llvm::emitGEPOffset(&builder, source_.getDataLayout(), address)));
      address->eraseFromParent();
    } else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
      llvm::Type* type = llvm::getLoadStoreType(&instruction);
      if (type->isAggregateType() && changes_layout(type)) refuse_wide_integers();
    }
  }

  [[noreturn]] static void refuse_wide_integers() {
    fail(error_kind::build,
         "the code uses as one value a struct that holds an integer of more than 64 bits. Split "
         "the integer");
  }

  llvm::GlobalVariable* declare(const llvm::GlobalVariable& variable) {
    // The prefix keeps a variable from hiding a function that a target calls.
    auto* twin = new llvm::GlobalVariable(
        destination_, remapType(variable.getValueType()),
        variable.isConstant() || variable.getAddressSpace() == in_constant, variable.getLinkage(),
        nullptr, (variable.hasInitializer() ? "spoke.data." : "") + variable.getName());
    twin->setAlignment(variable.getAlign());
    if (variable.getAddressSpace() == in_local) twin->addAttribute(local_mark);
    return twin;
  }

  llvm::Function* declare(const llvm::Function& function) {
    llvm::Function* twin = llvm::Function::Create(
        llvm::cast<llvm::FunctionType>(remapType(function.getFunctionType())),
        function.getLinkage(), function.getName(), destination_);
    for (const auto [parameter, twin_parameter] : llvm::zip(function.args(), twin->args())) {
      if (parameter.hasNoAliasAttr()) twin_parameter.addAttr(llvm::Attribute::NoAlias);
      if (!parameter.hasByValAttr()) continue;
      llvm::AttrBuilder by_value(function.getContext());
      twin_parameter.addAttrs(by_value.addByValAttr(remapType(parameter.getParamByValType()))
                                  .addAlignmentAttr(parameter.getParamAlign()));
    }
    return twin;
  }

  void move_body(llvm::Function& function, llvm::Function& twin) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function)))
      keep_layout(instruction);
    for (const auto [parameter, twin_parameter] : llvm::zip(function.args(), twin.args()))
      twins_[&parameter] = &twin_parameter;
    twin.splice(twin.end(), &function);
    llvm::ValueMapper body_mapper = mapper();
    for (llvm::Instruction& instruction : llvm::instructions(twin))
      body_mapper.remapInstruction(instruction);

    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(twin)))
      if (llvm::isa<llvm::AddrSpaceCastInst>(instruction)) {
        instruction.replaceAllUsesWith(instruction.getOperand(0));
        instruction.eraseFromParent();
      }
  }

  llvm::Module& source_;
  llvm::Module& destination_;
  llvm::ValueToValueMapTy twins_;
  llvm::DenseMap<llvm::Type*, llvm::Type*> types_;
  llvm::DenseMap<llvm::Type*, bool> changes_;
};

}  // namespace

void flatten_address_spaces(program& program) {
  auto flat = std::make_unique<llvm::Module>("imported", program.module().getContext());
  const llvm::Triple host("x86_64-pc-linux-gnu");
  flat->setTargetTriple(host);
  flat->setDataLayout(host.computeDataLayout());
  flattener(program.module(), *flat).move_all();
  program.code.module = std::move(flat);
}

}  // namespace spoke::importer
