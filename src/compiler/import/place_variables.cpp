#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/GlobalStatus.h>

#include "compiler/import/steps.hpp"
#include "compiler/ir/builtins.hpp"
#include "compiler/jit/constant_bytes.hpp"
#include "support/error.hpp"

namespace spoke::importer {
namespace {

using variable_set = llvm::SmallSetVector<llvm::GlobalVariable*, 8>;

// Of one variable: no image is larger than its input but for these.
constexpr std::uint64_t variable_byte_limit = std::uint64_t{1} << 30U;

std::string name_of(const llvm::GlobalVariable& variable) {
  llvm::StringRef name = variable.getName();
  name.consume_front("spoke.data.");
  return name.str();
}

// Adds the variable to a block that has `size` bytes so far, and returns where it starts.
std::uint64_t append(const llvm::GlobalVariable& variable, std::uint64_t& size) {
  const llvm::Align alignment = variable.getAlign().valueOrOne();
  const std::uint64_t bytes = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  if (alignment.value() > abi::builtin_memory_alignment || bytes > variable_byte_limit)
    fail(error_kind::build,
         "the variable '{}' has {} bytes aligned to {}, and the limits are {} and {}. Pass a "
         "pointer instead",
         name_of(variable), bytes, alignment.value(), variable_byte_limit,
         abi::builtin_memory_alignment);
  const std::uint64_t offset = llvm::alignTo(size, alignment);
  size = offset + bytes;
  return offset;
}

bool is_in(const llvm::Function& entry, const llvm::User* user) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
  return instruction != nullptr && instruction->getFunction() == &entry;
}

bool uses(const llvm::Function& entry, const llvm::GlobalVariable& variable) {
  return llvm::any_of(variable.users(), [&](const llvm::User* user) { return is_in(entry, user); });
}

void relocate(llvm::IRBuilderBase& builder, llvm::GlobalVariable& variable, llvm::Value* block,
              std::uint64_t offset) {
  const llvm::Function& entry = *builder.GetInsertBlock()->getParent();
  variable.replaceUsesWithIf(builder.CreateInBoundsPtrAdd(block, builder.getInt64(offset)),
                             [&](const llvm::Use& use) { return is_in(entry, use.getUser()); });
}

void place_local_variables(program& program) {
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(program.module().globals())) {
    if (!variable.hasAttribute(local_mark) || variable.isDeclaration()) continue;
    llvm::convertUsersOfConstantsToInstructions({&variable});
    for (imported_kernel& kernel : program.result.kernels) {
      llvm::Function& entry = program.entry_of(kernel);
      if (!uses(entry, variable)) continue;
      llvm::IRBuilder<> builder(&entry.front().front());
      relocate(builder, variable, call_builtin(builder, builtin::local_memory, builder.getPtrTy()),
               append(variable, kernel.local_bytes));
    }
    variable.removeDeadConstantUsers();
    if (!variable.use_empty())
      fail(error_kind::build,
           "a program-scope variable starts as the address of '{}', which is in local memory. Set "
           "it in the kernel",
           name_of(variable));
    variable.eraseFromParent();
  }
}

bool may_change(llvm::GlobalVariable& variable) {
  llvm::GlobalStatus status;
  return !variable.isConstant() && (llvm::GlobalStatus::analyzeGlobal(&variable, status) ||
                                    status.StoredType != llvm::GlobalStatus::NotStored);
}

void add_holders(llvm::Value& address, variable_set& found) {
  for (llvm::User* user : address.users()) {
    if (auto* holder = llvm::dyn_cast<llvm::GlobalVariable>(user))
      found.insert(holder);
    else if (llvm::isa<llvm::Constant>(user))
      add_holders(*user, found);
  }
}

void add_targets(llvm::Constant& value, variable_set& found) {
  if (auto* target = llvm::dyn_cast<llvm::GlobalVariable>(&value))
    found.insert(target);
  else if (!llvm::isa<llvm::GlobalValue>(value))
    for (llvm::Value* part : value.operand_values())
      add_targets(*llvm::cast<llvm::Constant>(part), found);
}

// Those that may change, with all that they point to or that point to them.
variable_set variables_for_device_memory(llvm::Module& module) {
  variable_set found;
  for (llvm::GlobalVariable& variable : module.globals()) {
    variable.removeDeadConstantUsers();
    if (variable.isDeclaration() && !variable.use_empty())
      fail(error_kind::build, "the variable '{}' is declared and not defined", name_of(variable));
    if (may_change(variable))
      found.insert(&variable);
    else
      variable.setConstant(true);
  }
  for (std::size_t next = 0; next < found.size(); ++next) {
    add_holders(*found[next], found);
    add_targets(*found[next]->getInitializer(), found);
  }
  return found;
}

void write_first_value(llvm::GlobalVariable& variable,
                       const llvm::DenseMap<const llvm::Value*, std::uint64_t>& offsets,
                       imported_module& result) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  const constant_bytes contents(variable);
  const std::uint64_t start = offsets.at(&variable);
  std::memcpy(&result.variables[start], contents.words.data(),
              layout.getTypeAllocSize(variable.getValueType()));
  for (const auto& [offset, address] : contents.addresses) {
    std::int64_t distance = 0;
    const auto target =
        offsets.find(address->getType()->isPointerTy()
                         ? llvm::GetPointerBaseWithConstantOffset(address, distance, layout)
                         : nullptr);
    if (target == offsets.end())
      fail(error_kind::build,
           "the variable '{}' starts with a value that is computed from an address. Set it in a "
           "kernel",
           name_of(variable));
    const std::uint64_t value = target->second + distance;
    std::memcpy(&result.variables[start + offset], &value, sizeof value);
    result.variable_pointers.push_back(start + offset);
  }
}

void place_program_variables(program& program) {
  const variable_set variables = variables_for_device_memory(program.module());
  llvm::DenseMap<const llvm::Value*, std::uint64_t> offsets;
  std::uint64_t size = 0;
  for (const llvm::GlobalVariable* variable : variables)
    offsets[variable] = append(*variable, size);
  program.result.variables.resize(size);

  for (llvm::GlobalVariable* variable : variables) {
    write_first_value(*variable, offsets, program.result);
    llvm::convertUsersOfConstantsToInstructions({variable});
    for (imported_kernel& kernel : program.result.kernels) {
      llvm::Function& entry = program.entry_of(kernel);
      if (!uses(entry, *variable)) continue;
      kernel.uses_variables = true;
      llvm::IRBuilder<> builder(&entry.front().front());
      relocate(builder, *variable,
               load_from_launch(builder, builder.getPtrTy(), offsetof(imported_launch, variables)),
               offsets.at(variable));
    }
  }
}

// Returns the most elements that there is room for, and makes the work-item fail if it needs more.
std::uint64_t limit_length(llvm::AllocaInst& array) {
  const std::uint64_t element = array.getDataLayout().getTypeAllocSize(array.getAllocatedType());
  const std::uint64_t room = variable_array_bytes / std::max<std::uint64_t>(element, 1);
  const llvm::APInt longest =
      llvm::computeConstantRange(array.getArraySize(), false).getUnsignedMax();
  if (longest.ule(room)) return longest.getZExtValue();

  llvm::IRBuilder<> builder(&array);
  llvm::Value* is_too_long =
      builder.CreateICmpUGT(builder.CreateZExtOrTrunc(array.getArraySize(), builder.getInt64Ty()),
                            builder.getInt64(room));
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(is_too_long, array.getIterator(), true));
  call_builtin(builder, builtin::fail, builder.getVoidTy(),
               builder.CreateGlobalString(fmt::format(
                   "a variable-length array needs more than {} bytes. Give it a constant length, "
                   "or put it in global memory",
                   variable_array_bytes)));
  return room;
}

void place_private_variables(llvm::Function& entry) {
  llvm::SmallVector<llvm::AllocaInst*> movable;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(entry))) {
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      movable.push_back(variable);
    } else if (call && call->getIntrinsicID() == llvm::Intrinsic::stackrestore) {
      instruction.eraseFromParent();
    } else if (call && call->getIntrinsicID() == llvm::Intrinsic::stacksave) {
      instruction.replaceAllUsesWith(llvm::Constant::getNullValue(call->getType()));
      instruction.eraseFromParent();
    }
  }
  for (llvm::AllocaInst* variable : movable) {
    if (variable->isArrayAllocation()) {
      const auto* length = llvm::dyn_cast<llvm::ConstantInt>(variable->getArraySize());
      variable->setAllocatedType(llvm::ArrayType::get(
          variable->getAllocatedType(), length ? length->getZExtValue() : limit_length(*variable)));
      variable->setOperand(0, llvm::ConstantInt::get(variable->getArraySize()->getType(), 1));
    }
    if (variable != &entry.front().front()) variable->moveBefore(entry.front().begin());
  }
}

}  // namespace

void place_variables(program& program) {
  place_local_variables(program);
  place_program_variables(program);
  for (const imported_kernel& kernel : program.result.kernels)
    place_private_variables(program.entry_of(kernel));
}

}  // namespace spoke::importer
