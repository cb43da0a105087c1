#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"
#include "support/error.hpp"

namespace spoke::spirv {
namespace {

// OpenCL's only 64-bit length modifier is `l`, which it takes on integers alone.
std::string in_opencl_dialect(std::string format) {
  std::size_t at = 0;
  while ((at = format.find('%', at)) != std::string::npos) {
    at = format.find_first_not_of("#0123456789.+- ", at + 1);
    const std::size_t conversion = format.find_first_not_of("lztj", at);
    if (conversion == std::string::npos) break;
    if (format[at] == '*')
      fail(error_kind::build,
           "it gives printf a '*' for a width or precision, which OpenCL does not take. Write the "
           "number in the format");
    if (conversion != at) {
      const bool is_integer = llvm::StringRef("diouxX").contains(format[conversion]);
      format.replace(at, conversion - at, is_integer ? "l" : "");
    }
    ++at;
  }
  return format;
}

// Also sees through a const array of the kernel's own, which is filled from a constant.
bool find_text(llvm::Value* pointer, llvm::StringRef& text) {
  if (!llvm::isa<llvm::AllocaInst>(pointer)) return llvm::getConstantStringInfo(pointer, text);
  llvm::Value* source = nullptr;
  for (llvm::User* user : pointer->users()) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call == nullptr) return false;
    if (call->isLifetimeStartOrEnd() || call->getCalledOperand()->getName() == "printf") continue;
    auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(call);
    if (copy == nullptr || source != nullptr) return false;
    source = copy->getSource();
  }
  return source != nullptr && llvm::getConstantStringInfo(source, text);
}

llvm::Value* argument_for(llvm::IRBuilderBase& builder, llvm::Value* value, bool has_fp64) {
  if (llvm::StringRef text; value->getType()->isPointerTy() && find_text(value, text))
    return builder.CreateGlobalString(text, "text", constant_space);
  if (has_fp64 || !value->getType()->isDoubleTy()) return value;
  return builder.CreateFPTrunc(value, builder.getFloatTy());  // undoes C's promotion
}

}  // namespace

void lower_printf(kernel_module& kernel) {
  for (llvm::Instruction* instruction : instructions_of(*kernel.entry)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
    if (call == nullptr || call->getCalledOperand()->getName() != "printf") continue;
    llvm::StringRef format;
    if (!find_text(call->getArgOperand(0), format))
      fail(error_kind::build,
           "it gives printf a format that is not a constant, which OpenCL does not take. Use a "
           "string literal");
    llvm::IRBuilder<> builder(call);
    llvm::SmallVector<llvm::Value*> arguments = {
        builder.CreateGlobalString(in_opencl_dialect(format.str()), "format", constant_space)};
    for (llvm::Value* argument : llvm::drop_begin(call->args()))
      arguments.push_back(argument_for(builder, argument, kernel.request.target.spirv.fp64));
    replace(*call, call_opencl(builder, OpenCLLIB::Printf, builder.getInt32Ty(), arguments));
  }
}

}  // namespace spoke::spirv
