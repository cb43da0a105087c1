#include <llvm/IR/DebugInfo.h>

#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"
#include "support/spirv_entry.hpp"

namespace spoke::spirv {
namespace {

constexpr llvm::Align parameter_alignment = llvm::Align::Constant<8>();

// Drivers take a struct by value, but not an array.
void pass_by_value(llvm::Argument& parameter, llvm::StringRef name, std::uint64_t bytes) {
  llvm::LLVMContext& context = parameter.getContext();
  llvm::AttrBuilder attributes(context);
  attributes.addByValAttr(
      llvm::StructType::get(llvm::ArrayType::get(llvm::Type::getInt64Ty(context), bytes / 8)));
  attributes.addAlignmentAttr(parameter_alignment);
  parameter.addAttrs(attributes);
  parameter.setName(name);
}

// A driver may share one closure between work-items, and aligns it as its type says.
void copy_to_private_memory(llvm::Argument& closure, const compile_request& request) {
  llvm::BasicBlock& start = closure.getParent()->getEntryBlock();
  llvm::IRBuilder<> builder(&start, start.begin());
  llvm::AllocaInst* copy = builder.CreateAlloca(closure.getParamByValType());
  copy->setAlignment(std::max(llvm::Align(request.closure_alignment), parameter_alignment));
  closure.replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, copy->getAlign(), &closure, parameter_alignment, request.closure_size);
}

}  // namespace

void build_entry(kernel_module& kernel) {
  const compile_request& request = kernel.request;
  llvm::StripDebugInfo(*kernel.module);
  llvm::Function& old = *kernel.entry;
  llvm::SmallVector<llvm::Type*> parameters(2, llvm::PointerType::getUnqual(old.getContext()));
  if (request.variant.kind == launch_kind::nd_range)
    parameters.push_back(llvm::PointerType::get(old.getContext(), local_space));
  auto* entry =
      llvm::Function::Create(llvm::FunctionType::get(old.getReturnType(), parameters, false),
                             llvm::GlobalValue::ExternalLinkage, "", *kernel.module);
  entry->setConvergent();
  entry->setDoesNotThrow();
  entry->addFnAttr("no-builtins");  // or the optimiser would call on the host's C library
  llvm::Argument& closure = *entry->getArg(spirv_closure_parameter);
  pass_by_value(*entry->getArg(spirv_frame_parameter), "frame", sizeof(spirv_frame));
  pass_by_value(closure, "closure", spirv_closure_bytes(request.closure_size));

  entry->splice(entry->begin(), &old);
  old.getArg(0)->replaceAllUsesWith(&closure);
  old.eraseFromParent();
  entry->setName(compiled_entry_name);
  kernel.entry = entry;

  if (writes_to_closure(closure) || request.closure_alignment > parameter_alignment.value())
    copy_to_private_memory(closure, request);
  if (request.variant.kind == launch_kind::range)
    skip_items_past_the_range(*entry, request.variant.dimensions);
}

llvm::Value* load_from_frame(llvm::IRBuilderBase& builder, llvm::Type* type, std::size_t offset) {
  llvm::Value* frame = builder.GetInsertBlock()->getParent()->getArg(spirv_frame_parameter);
  return builder.CreateLoad(type, builder.CreateInBoundsPtrAdd(frame, builder.getInt64(offset)));
}

}  // namespace spoke::spirv
