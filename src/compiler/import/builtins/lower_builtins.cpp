#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/import/builtins/builtin_call.hpp"
#include "compiler/import/steps.hpp"
#include "compiler/ir/math_functions.hpp"
#include "compiler/jit/target.hpp"
#include "support/error.hpp"

namespace spoke::importer {
namespace {

// Gives each entry a private copy of the variable, filled by the function of the same name.
void ask_by_call(llvm::GlobalVariable& variable) {
  llvm::Type* type = variable.getValueType();
  if (type->isArrayTy() && type->getArrayElementType()->isIntegerTy())
    type = llvm::FixedVectorType::get(type->getArrayElementType(), type->getArrayNumElements());
  llvm::Function* query =
      llvm::Function::Create(llvm::FunctionType::get(type, false), variable.getLinkage(),
                             variable.getName() + ".call", variable.getParent());
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::DenseMap<llvm::Function*, Value*> copies;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr) continue;
    Value*& copy = copies[user->getFunction()];
    if (copy == nullptr) {
      llvm::IRBuilder<> builder(&user->getFunction()->front().front());
      copy = builder.CreateAlloca(type);
      builder.CreateStore(builder.CreateCall(query), copy);
    }
    use.set(copy);
  }
}

// What compilers leave for the driver to supply, beyond OpenCL's built-ins.
Value* lower_driver_function(builtin_call& call) {
  llvm::StringRef name = call.name;
  if (name == "SpecConstant") return call.argument(1);  // its default
  if (name == "SpecConstantComposite") {
    Value* whole = llvm::PoisonValue::get(call.type);
    for (const auto [index, part] : llvm::enumerate(call.arguments()))
      whole = call.type->isVectorTy() ? call.CreateInsertElement(whole, part, index)
                                      : call.CreateInsertValue(whole, part, index);
    return whole;
  }
  if (name == "ExpectKHR") return call.argument(0);
  if (name == "AssumeTrueKHR") return call.CreateAssumption(call.argument(0));
  if (name.starts_with("__itt_") && call.type->isVoidTy()) return call.done();  // for a profiler
  if (name == "__devicelib_assert_fail" || name == "__assert_fail")
    return call_builtin(call, builtin::fail, call.getVoidTy(),
                        call.CreateGlobalString("an assertion failed"));
  if (!name.consume_front("__devicelib_") || !find_math_function(name)) return nullptr;
  return call.CreateCall(
      call.original.getModule()->getOrInsertFunction(name, call.original.getFunctionType()),
      call.arguments());
}

void lower(llvm::CallInst& original, library& functions) {
  const llvm::Function& callee = *original.getCalledFunction();
  if (callee.isTargetIntrinsic())
    fail(error_kind::build, "calls {}, which is for one target alone", callee.getName().str());
  if (llvm::is_contained(
          {llvm::Intrinsic::trap, llvm::Intrinsic::debugtrap, llvm::Intrinsic::ubsantrap},
          callee.getIntrinsicID())) {
    llvm::IRBuilder<> builder(&original);
    call_builtin(builder, builtin::fail, builder.getVoidTy(),
                 builder.CreateGlobalString("a trap was reached"));
    original.eraseFromParent();
    return;
  }
  if (callee.isIntrinsic() || builtin_of(callee) || find_math_function(callee.getName())) return;
  builtin_call call(original, functions);
  for (const auto family : {lower_work_item_query, lower_group_function, lower_atomic,
                            lower_conversion, lower_memory_function, lower_relation, lower_printf,
                            lower_driver_function, lower_arithmetic}) {
    Value* result = call.name.empty() ? nullptr : family(call);
    if (result == nullptr) continue;
    if (!original.use_empty()) {
      if (result->getType() != call.type) call.refuse("with a result that it does not have");
      original.replaceAllUsesWith(result);
    }
    original.eraseFromParent();
    return;
  }
  if (llvm::StringRef variable = call.name; variable.consume_front("BuiltIn"))
    fail(error_kind::build, "uses the built-in variable {}, which Spoke does not support",
         variable.str());
  if (is_spirv_instruction(call) && callee.getName().contains("__spirv_"))
    fail(error_kind::build, "uses the instruction Op{}, which Spoke does not support", call.name);
  fail(error_kind::build,
       "calls {}, which the program does not define and is not a built-in function that Spoke "
       "supports",
       llvm::demangle(callee.getName()));
}

// OpenCL's division by zero, or of the least integer by -1, gives an unspecified value, where the
// CPU's would end the process. The new divisor depends on the old alone, so that it stays uniform.
void avoid_trap(llvm::Instruction& division) {
  llvm::IRBuilder<> builder(&division);
  Value* divisor = division.getOperand(1);
  const auto divide_by_one_if = [&](Value* condition) {
    division.setOperand(
        1, builder.CreateSelect(condition, llvm::ConstantInt::get(divisor->getType(), 1),
                                division.getOperand(1)));
  };
  divide_by_one_if(builder.CreateIsNull(divisor));
  const unsigned opcode = division.getOpcode();
  if (opcode != llvm::Instruction::SDiv && opcode != llvm::Instruction::SRem) return;
  Value* negates =
      builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(divisor->getType()));
  divide_by_one_if(negates);
  if (opcode == llvm::Instruction::SRem) return;
  Value* quotient = builder.Insert(division.clone());
  division.replaceAllUsesWith(builder.CreateSelect(negates, builder.CreateNeg(quotient), quotient));
  division.eraseFromParent();
}

// Spoke knows two scopes by name, and takes the rest for the whole system.
void name_scope(llvm::Instruction& atomic) {
  llvm::LLVMContext& context = atomic.getContext();
  const llvm::StringRef scope =
      context.getSyncScopeName(*llvm::getAtomicSyncScopeID(&atomic)).value_or("");
  if (scope != group_sync_scope && scope != device_sync_scope)
    llvm::setAtomicSyncScopeID(&atomic, llvm::SyncScope::System);
}

}  // namespace

void lower_builtins(program& program) {
  for (llvm::GlobalVariable& variable : program.module().globals())
    if (variable.isDeclaration() && variable.getName().starts_with("__spirv_BuiltIn"))
      ask_by_call(variable);

  library functions(program.module());
  for (const imported_kernel& kernel : program.result.kernels) try {
      for (llvm::Instruction* instruction : llvm::to_vector(
               llvm::make_pointer_range(llvm::instructions(program.entry_of(kernel))))) {
        if (instruction->isIntDivRem())
          avoid_trap(*instruction);
        else if (instruction->isAtomic())
          name_scope(*instruction);
        else if (auto* call = llvm::dyn_cast<llvm::CallInst>(instruction))
          lower(*call, functions);
      }
    } catch (const error& cause) {
      fail(error_kind::build, "kernel '{}' {}", kernel.name, cause.what());
    }
  functions.link();
}

}  // namespace spoke::importer
