#include "compiler/spirv/instructions.hpp"

#include <array>

#include <llvm/IR/InstIterator.h>

namespace spoke::spirv {
namespace {

constexpr auto prefixes =
    std::to_array<llvm::StringRef>({"spirv.op.", "spirv.opencl.", "spirv.variable."});

llvm::CallInst* call(llvm::IRBuilderBase& builder, spirv_call what, llvm::Type* result,
                     operands arguments) {
  llvm::SmallVector<llvm::Type*> parameters;
  for (const llvm::Value* argument : arguments) parameters.push_back(argument->getType());
  const bool is_printf = what.kind == call_kind::opencl && what.number == OpenCLLIB::Printf;
  if (is_printf) parameters.truncate(1);
  auto* type = llvm::FunctionType::get(result, parameters, is_printf);

  std::string name;
  llvm::raw_string_ostream(name) << prefixes[static_cast<std::size_t>(what.kind)] << what.number
                                 << '.' << *result;
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Function* callee = module.getFunction(name);
  if (callee == nullptr || callee->getFunctionType() != type)
    callee = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, name, module);
  callee->setDoesNotThrow();
  callee->setWillReturn();
  if (what.kind == call_kind::op) {
    callee->setConvergent();
    callee->addFnAttr(llvm::Attribute::NoMerge);
    if (!result->isVoidTy() && !parameters[0]->isPointerTy())
      callee->setOnlyAccessesInaccessibleMemory();  // it exchanges values alone
  } else if (llvm::none_of(parameters, std::mem_fn(&llvm::Type::isPointerTy))) {
    callee->setDoesNotAccessMemory();
    callee->addFnAttr(llvm::Attribute::Speculatable);
  }
  return builder.CreateCall(callee, arguments);
}

}  // namespace

std::optional<spirv_call> spirv_call_of(const llvm::Value& value) {
  const auto* instruction = llvm::dyn_cast<llvm::CallInst>(&value);
  if (instruction == nullptr) return std::nullopt;
  llvm::StringRef name = instruction->getCalledOperand()->getName();
  unsigned number = 0;
  for (const auto [kind, prefix] : llvm::enumerate(prefixes))
    if (name.consume_front(prefix) && !name.consumeInteger(10, number))
      return spirv_call{static_cast<call_kind>(kind), number};
  return std::nullopt;
}

llvm::CallInst* call_op(llvm::IRBuilderBase& builder, spv::Op op, llvm::Type* result,
                        operands arguments) {
  return call(builder, {call_kind::op, op}, result, arguments);
}

llvm::CallInst* call_opencl(llvm::IRBuilderBase& builder, OpenCLLIB::Entrypoints function,
                            llvm::Type* result, operands arguments) {
  return call(builder, {call_kind::opencl, function}, result, arguments);
}

llvm::CallInst* read_variable(llvm::IRBuilderBase& builder, spv::BuiltIn variable,
                              std::optional<unsigned> axis) {
  const spirv_call what{call_kind::variable, variable};
  return axis ? call(builder, what, builder.getInt64Ty(), {builder.getInt32(*axis)})
              : call(builder, what, builder.getInt32Ty(), {});
}

void add_barrier(llvm::IRBuilderBase& builder, spv::Scope scope) {
  call_op(builder, spv::OpControlBarrier, builder.getVoidTy(),
          {builder.getInt32(scope), builder.getInt32(scope),
           builder.getInt32(spv::MemorySemanticsSequentiallyConsistentMask | all_memory)});
}

llvm::GlobalVariable* add_local_variable(kernel_module& kernel, llvm::Type* type,
                                         llvm::StringRef name) {
  auto* variable = new llvm::GlobalVariable(
      *kernel.module, type, false, llvm::GlobalValue::InternalLinkage, llvm::PoisonValue::get(type),
      name, nullptr, llvm::GlobalValue::NotThreadLocal, local_space);
  variable->setAlignment(llvm::Align(8));
  return variable;
}

llvm::AllocaInst* add_private_variable(llvm::IRBuilderBase& builder, llvm::Type* type,
                                       unsigned space) {
  return new llvm::AllocaInst(type, space, "",
                              builder.GetInsertBlock()->getParent()->getEntryBlock().begin());
}

llvm::SmallVector<llvm::Instruction*> instructions_of(llvm::Function& function) {
  return llvm::to_vector(llvm::make_pointer_range(llvm::instructions(function)));
}

void replace(llvm::Instruction& instruction, llvm::Value* value) {
  if (!instruction.use_empty()) instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

}  // namespace spoke::spirv
