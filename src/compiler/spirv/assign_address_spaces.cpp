#include <llvm/ADT/MapVector.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"
#include "support/error.hpp"
#include "support/spirv_entry.hpp"

namespace spoke::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr unsigned any_space = ~0U;  // of a null pointer, or one whose sources are not yet known

// What every OpenCL device has, less room for printf's formats.
constexpr std::uint64_t max_constant_bytes = 48 << 10;

bool is_generic(const Value* value) {
  return value->getType()->isPointerTy() &&
         value->getType()->getPointerAddressSpace() == generic_space;
}

bool passes_pointers_on(const Value* value) {
  return llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(value);
}

void expand_constant_expressions(llvm::Function& entry) {
  llvm::SmallVector<llvm::Constant*> expressions;
  for (Instruction* instruction : instructions_of(entry))
    for (Value* operand : instruction->operand_values())
      if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand))
        expressions.push_back(expression);
  if (expressions.empty()) return;
  llvm::convertUsersOfConstantsToInstructions(expressions, &entry, false, true);
  expand_constant_expressions(entry);
}

// Arrays of one scalar type stay, since that helps a driver to spread them over its lanes.
void simplify_variable(llvm::AllocaInst& variable) {
  const std::optional<llvm::TypeSize> bytes = variable.getAllocationSize(variable.getDataLayout());
  if (!bytes)
    fail(error_kind::build,
         "it has an array whose length is not a constant, which the device lacks. Use a fixed "
         "length, or a local_accessor");
  llvm::Type* element = variable.getAllocatedType();
  while (element->getNumContainedTypes() != 0) element = element->getContainedType(0);
  if (!element->isFloatTy() &&
      !(element->isIntegerTy() && is_legal_width(element->getIntegerBitWidth())))
    element = llvm::Type::getIntNTy(variable.getContext(),
                                    std::min<unsigned>(variable.getAlign().value(), 8) * 8);
  const std::uint64_t length = llvm::divideCeil(*bytes, element->getScalarSizeInBits() / 8);
  variable.setAllocatedType(length <= 1 ? element : llvm::ArrayType::get(element, length));
  variable.setOperand(0, llvm::ConstantInt::get(variable.getArraySize()->getType(), 1));
  if (Instruction& first = variable.getFunction()->getEntryBlock().front(); &first != &variable)
    variable.moveBefore(first.getIterator());
}

class inference {
 public:
  inference(llvm::Function& entry, unsigned space_of_constants) {
    for (llvm::GlobalVariable& variable : entry.getParent()->globals())
      if (is_generic(&variable)) spaces_[&variable] = space_of_constants;
    for (llvm::Argument& parameter : entry.args())
      if (is_generic(&parameter)) spaces_[&parameter] = private_space;
    llvm::SmallVector<Instruction*> derived;
    for (Instruction* instruction : instructions_of(entry)) {
      if (!is_generic(instruction)) continue;
      if (llvm::isa<llvm::AllocaInst>(instruction)) spaces_[instruction] = private_space;
      if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(instruction))
        spaces_[cast] = cast->getSrcAddressSpace();
      if (passes_pointers_on(instruction)) derived.push_back(instruction);
    }
    for (Instruction* pointer : derived) spaces_[pointer] = any_space;
    while (update(derived)) {
    }
    // What comes from null alone is in no space.
    for (Instruction* pointer : derived)
      if (spaces_[pointer] == any_space) spaces_[pointer] = generic_space;
    while (update(derived)) {
    }
    spaces_.remove_if([](const auto& found) { return found.second == generic_space; });
  }

  // Constant memory is not part of the generic space.
  bool needs_generic_constants() const {
    return llvm::any_of(spaces_, [&](const auto& found) {
      return found.second == constant_space &&
             !llvm::all_of(found.first->uses(),
                           [&](const llvm::Use& use) { return takes(use, constant_space); });
    });
  }

  void apply(llvm::Function& entry) {
    llvm::SmallVector<llvm::Use*> generic_uses;
    for (const auto& [pointer, space] : spaces_)
      for (llvm::Use& use : pointer->uses())
        if (!takes(use, space)) generic_uses.push_back(&use);
    for (const auto& [pointer, space] : spaces_)
      pointer->mutateType(llvm::PointerType::get(entry.getContext(), space));

    llvm::DenseMap<Value*, Value*> casts;
    for (llvm::Use* use : generic_uses) {
      Value*& cast = casts[use->get()];
      if (cast == nullptr)
        cast = new llvm::AddrSpaceCastInst(*use, llvm::PointerType::getUnqual(entry.getContext()),
                                           "", after_definition(**use, entry));
      use->set(cast);
    }
    for (Instruction* instruction : instructions_of(entry)) {
      if (llvm::isa<llvm::AddrSpaceCastInst>(instruction) && spaces_.contains(instruction))
        replace(*instruction, instruction->getOperand(0));
      else if (passes_pointers_on(instruction) || llvm::isa<llvm::ICmpInst>(instruction))
        retype_null_pointers(*instruction);
    }
  }

 private:
  unsigned space_of(Value* pointer) const {
    if (llvm::isa<llvm::ConstantData>(pointer)) return any_space;
    return spaces_.lookup(pointer);  // generic if it is not there
  }

  // The space that all pointers among the operands are in.
  unsigned common_space(const llvm::User& user) const {
    unsigned common = any_space;
    for (const llvm::Use& operand : user.operands())
      if (const unsigned space = space_of(operand);
          operand->getType()->isPointerTy() && space != any_space)
        common = common == any_space || common == space ? space : generic_space;
    return common;
  }

  bool update(llvm::ArrayRef<Instruction*> derived) {
    bool has_changed = false;
    for (Instruction* pointer : derived)
      if (const unsigned space = common_space(*pointer);
          space != any_space && spaces_[pointer] != generic_space)
        has_changed |= std::exchange(spaces_[pointer], space) != space;
    return has_changed;
  }

  // Whether the user can do with a pointer in `space` what it does with a generic one.
  bool takes(const llvm::Use& use, unsigned space) const {
    llvm::User* user = use.getUser();
    if (passes_pointers_on(user)) return space_of(user) == space;
    if (llvm::isa<llvm::ICmpInst>(user)) return common_space(*user) == space;
    if (llvm::isa<llvm::PtrToIntInst, llvm::PtrToAddrInst>(user)) return space == global_space;
    if (llvm::isa<llvm::StoreInst>(user)) return use.getOperandNo() == 1 && space != constant_space;
    if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(user))
      return use.getOperandNo() == 0 && space != constant_space;
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(user))
      return call->getFunctionType()->isVarArg();  // printf
    return llvm::isa<llvm::LoadInst>(user);
  }

  static llvm::BasicBlock::iterator after_definition(Value& value, llvm::Function& entry) {
    if (auto* instruction = llvm::dyn_cast<Instruction>(&value))
      if (const auto after = instruction->getInsertionPointAfterDef()) return *after;
    return entry.getEntryBlock().begin();
  }

  static void retype_null_pointers(Instruction& user) {
    for (const Value* typed : user.operand_values()) {
      if (!typed->getType()->isPointerTy() || is_generic(typed)) continue;
      for (llvm::Use& operand : user.operands())
        if (is_generic(operand)) operand = llvm::Constant::getNullValue(typed->getType());
    }
  }

  llvm::MapVector<Value*, unsigned> spaces_;
};

// Makes the entry's type agree with its parameters' types again.
void retype_parameters(kernel_module& kernel) {
  llvm::Function& old = *kernel.entry;
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Argument& parameter : old.args()) types.push_back(parameter.getType());
  kernel.entry = llvm::Function::Create(llvm::FunctionType::get(old.getReturnType(), types, false),
                                        old.getLinkage(), "", *kernel.module);
  kernel.entry->copyAttributesFrom(&old);
  kernel.entry->takeName(&old);
  kernel.entry->splice(kernel.entry->begin(), &old);
  for (auto [from, to] : llvm::zip(old.args(), kernel.entry->args())) {
    to.takeName(&from);
    from.replaceAllUsesWith(&to);
  }
  old.eraseFromParent();
}

}  // namespace

void assign_address_spaces(kernel_module& kernel) {
  llvm::Function& entry = *kernel.entry;
  expand_constant_expressions(entry);
  load_global_pointers(*entry.getArg(spirv_closure_parameter));
  for (Instruction* instruction : instructions_of(entry))
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(instruction))
      simplify_variable(*variable);
  std::uint64_t constant_bytes = 0;
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(kernel.module->globals())) {
    variable.removeDeadConstantUsers();
    if (variable.use_empty())
      variable.eraseFromParent();
    else if (variable.isConstant())
      constant_bytes += entry.getDataLayout().getTypeAllocSize(variable.getValueType());
  }

  inference spaces(entry, constant_space);
  if (spaces.needs_generic_constants() ||
      (constant_bytes > max_constant_bytes && kernel.request.target.spirv.generic_addresses))
    spaces = inference(entry, global_space);
  spaces.apply(entry);
  retype_parameters(kernel);
}

}  // namespace spoke::spirv
