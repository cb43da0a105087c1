#include <string>

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/nvptx/passes.hpp"

namespace spoke::nvptx {
namespace {

// The driver does not know the length modifiers z, t and j, all of which mean `l` here.
std::string with_known_lengths(std::string format) {
  std::size_t at = 0;
  while ((at = format.find('%', at)) != std::string::npos) {
    at = format.find_first_not_of("#0123456789.+- ", at + 1);
    if (at == std::string::npos) break;
    if (llvm::StringRef("ztj").contains(format[at])) format[at] = 'l';
    ++at;
  }
  return format;
}

llvm::Value* format_of(llvm::IRBuilderBase& builder, llvm::CallInst& call) {
  llvm::StringRef text;
  if (!llvm::getConstantStringInfo(call.getArgOperand(0), text)) return call.getArgOperand(0);
  const std::string known = with_known_lengths(text.str());
  return known == text ? call.getArgOperand(0) : builder.CreateGlobalString(known, "format");
}

// Each argument is at its natural alignment, as in a struct.
llvm::Value* pack_arguments(llvm::IRBuilderBase& builder, llvm::CallInst& call) {
  if (call.arg_size() == 1) return llvm::ConstantPointerNull::get(builder.getPtrTy());
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Use& argument : llvm::drop_begin(call.args()))
    types.push_back(argument->getType());
  auto* layout = llvm::StructType::get(builder.getContext(), types);
  auto* buffer = new llvm::AllocaInst(layout, 0, nullptr, llvm::Align(8), "printf_arguments",
                                      call.getFunction()->getEntryBlock().begin());
  for (unsigned index = 0; index < types.size(); ++index)
    builder.CreateStore(call.getArgOperand(index + 1),
                        builder.CreateStructGEP(layout, buffer, index));
  return buffer;
}

}  // namespace

void lower_printf(kernel_module& kernel) {
  llvm::Function* print = kernel.module->getFunction("printf");
  if (print == nullptr) return;
  for (llvm::User* user : llvm::make_early_inc_range(print->users())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call == nullptr || call->getCalledOperand() != print) continue;
    llvm::IRBuilder<> builder(call);
    const llvm::FunctionCallee driver_print = kernel.module->getOrInsertFunction(
        "vprintf", builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy());
    call->replaceAllUsesWith(builder.CreateCall(
        driver_print, {format_of(builder, *call), pack_arguments(builder, *call)}));
    call->eraseFromParent();
  }
}

}  // namespace spoke::nvptx
