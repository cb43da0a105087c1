#include "compiler/jit/provide_variables.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/group_builtins.hpp"
#include "compiler/jit/group_steps.hpp"
#include "support/error.hpp"
#include "support/link_request.hpp"

namespace spoke {
namespace {

// Programs reinterpret local arrays as vectors, which a GPU needs aligned.
constexpr std::uint64_t least_alignment = 16;

// Its last two arguments are the size and the alignment.
llvm::Constant* add_variable_for(llvm::CallInst& call) {
  const auto number = [&](unsigned from_end) {
    const auto* value =
        llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(call.arg_size() - from_end));
    if (value == nullptr)
      fail(error_kind::build, "the size and the alignment of a group's variable must be constants");
    return value->getZExtValue();
  };
  return add_group_variable(*call.getModule(), number(2),
                            llvm::Align(std::max(number(1), least_alignment)));
}

// Gives a call of a function that asks for a variable and is always inlined, if there is one.
llvm::CallBase* find_call_to_inline(llvm::Function& request) {
  for (llvm::User* user : request.users()) {
    llvm::Function* holder = llvm::cast<llvm::CallInst>(user)->getFunction();
    if (!holder->hasFnAttribute(llvm::Attribute::AlwaysInline)) continue;
    for (llvm::User* caller : holder->users())
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(caller);
          call && call->getCalledFunction() == holder && call->getFunction() != holder)
        return call;
  }
  return nullptr;
}

}  // namespace

void provide_group_variables(kernel_module& kernel) {
  llvm::Function* request = kernel.module->getFunction(group_builtin::group_variable);
  if (request == nullptr) return;
  while (llvm::CallBase* call = find_call_to_inline(*request))
    if (llvm::InlineFunctionInfo info; !llvm::InlineFunction(*call, info).isSuccess()) break;
  while (!request->use_empty()) {
    auto* call = llvm::cast<llvm::CallInst>(request->user_back());
    call->replaceAllUsesWith(add_variable_for(*call));
    call->eraseFromParent();
  }
}

void provide_group_statics(kernel_module& kernel) {
  llvm::DenseMap<std::pair<const llvm::Value*, std::int64_t>, llvm::Constant*> variables;
  for (llvm::CallInst* call : calls_to(group_builtin::group_static, *kernel.entry)) {
    std::int64_t offset = 0;
    const llvm::Value* object = llvm::GetPointerBaseWithConstantOffset(
        call->getArgOperand(0), offset, kernel.module->getDataLayout());
    if (!llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(object))
      fail(error_kind::build,
           "which work_group_static it uses depends on the run. Choose among the addresses of "
           "their contents instead");
    llvm::Constant*& variable = variables[{object, offset}];
    if (variable == nullptr) variable = add_variable_for(*call);
    call->replaceAllUsesWith(variable);
    call->eraseFromParent();
  }
}

void provide_device_variables(kernel_module& kernel) {
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(kernel.module->globals())) {
    llvm::StringRef name = variable.getName();
    std::uint64_t offset = 0;
    if (!name.consume_front(variable_symbol_prefix) || name.getAsInteger(10, offset)) continue;
    llvm::convertUsersOfConstantsToInstructions({&variable});
    if (!llvm::all_of(variable.users(), llvm::IsaPred<llvm::Instruction>))
      fail(error_kind::build,
           "it reads a constant that holds the address of a device_global, which differs between "
           "devices. Name the device_global in the kernel instead");
    llvm::BasicBlock& start = kernel.entry->getEntryBlock();
    llvm::IRBuilder<> builder(&start, start.getFirstNonPHIOrDbgOrAlloca());
    variable.replaceAllUsesWith(builder.CreateLoad(
        builder.getPtrTy(),
        builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), kernel.entry->getArg(0), offset)));
    variable.eraseFromParent();
  }
}

}  // namespace spoke
