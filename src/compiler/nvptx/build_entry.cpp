#include <algorithm>

#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <sycl/abi/builtins.hpp>

#include "compiler/nvptx/passes.hpp"
#include "support/error.hpp"
#include "support/ptx_entry.hpp"

namespace spoke::nvptx {
namespace {

constexpr unsigned frame_parameter = 0;
constexpr unsigned closure_parameter = 1;
constexpr unsigned local_memory_parameter = 2;
constexpr std::uint32_t max_parameter_alignment = 128;

void pass_by_value(llvm::Argument& parameter, std::uint64_t bytes, std::uint32_t alignment) {
  llvm::AttrBuilder attributes(parameter.getContext());
  attributes.addByValAttr(
      llvm::ArrayType::get(llvm::Type::getInt8Ty(parameter.getContext()), bytes));
  attributes.addAlignmentAttr(alignment);
  parameter.addAttrs(attributes);
}

// Parameters cost no registers, and later steps can then see that a loop does not change them.
void read_at_start(llvm::Argument& closure) {
  llvm::Function& entry = *closure.getParent();
  llvm::BasicBlock& start = entry.getEntryBlock();
  llvm::IRBuilder<> builder(&start, start.getFirstNonPHIOrDbgOrAlloca());
  for (llvm::Instruction* instruction :
       llvm::to_vector(llvm::make_pointer_range(llvm::instructions(entry)))) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(instruction);
    std::int64_t offset = 0;
    if (load == nullptr || load->getParent() == &start || !load->isSimple() ||
        llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset,
                                               entry.getDataLayout()) != &closure ||
        !llvm::isDereferenceableAndAlignedPointer(load->getPointerOperand(), load->getType(),
                                                  load->getAlign(), entry.getDataLayout()))
      continue;
    load->setOperand(0, builder.CreateInBoundsPtrAdd(&closure, builder.getInt64(offset)));
    load->moveBefore(builder.GetInsertPoint());
    load->dropUBImplyingAttrsAndMetadata();
  }
}

// The driver then keeps to as many registers as a block of this size can have.
void state_block_size(llvm::Function& entry, const kernel_variant& variant) {
  auto [x, y, z] = variant.local_size;
  if (ptx_folds_group(variant)) y *= std::exchange(z, 1);
  if (variant.kind == launch_kind::single_task)
    entry.addFnAttr("nvvm.reqntid", "1");
  else if (variant.kind == launch_kind::range)
    entry.addFnAttr("nvvm.maxntid", std::to_string(ptx_range_block_size));
  else if (x == 0)
    entry.addFnAttr("nvvm.maxntid", std::to_string(ptx_max_group_size));
  else
    entry.addFnAttr("nvvm.reqntid", fmt::format("{},{},{}", x, y, z));
}

}  // namespace

void build_entry(kernel_module& kernel) {
  const compile_request& request = kernel.request;
  if (request.closure_alignment > max_parameter_alignment)
    fail(error_kind::build,
         "it captures a value aligned to {} bytes, and an NVIDIA GPU allows {}. Put the value in "
         "USM or a buffer.",
         request.closure_alignment, max_parameter_alignment);

  llvm::Function& old = *kernel.entry;
  llvm::Type* pointer = llvm::PointerType::getUnqual(old.getContext());
  llvm::SmallVector<llvm::Type*> parameters = {pointer, pointer};
  if (is_for_opencl(kernel) && request.variant.kind == launch_kind::nd_range)
    parameters.push_back(llvm::PointerType::get(old.getContext(), shared_space));
  auto* entry =
      llvm::Function::Create(llvm::FunctionType::get(old.getReturnType(), parameters, false),
                             llvm::GlobalValue::ExternalLinkage, "", *kernel.module);
  entry->setCallingConv(llvm::CallingConv::PTX_Kernel);
  entry->setConvergent();
  entry->setDoesNotThrow();
  entry->getArg(frame_parameter)->setName("frame");
  entry->getArg(closure_parameter)->setName("closure");
  pass_by_value(*entry->getArg(frame_parameter), sizeof(ptx_frame), alignof(ptx_frame));
  pass_by_value(*entry->getArg(closure_parameter), std::max(request.closure_size, 1U),
                std::max(request.closure_alignment, 1U));
  if (llvm::Argument* local = local_memory_parameter_of(*entry)) {
    local->setName("local_memory");
    local->addAttr(llvm::Attribute::getWithAlignment(entry->getContext(),
                                                     llvm::Align(abi::builtin_memory_alignment)));
  }
  state_block_size(*entry, request.variant);

  entry->splice(entry->begin(), &old);
  old.getArg(0)->replaceAllUsesWith(entry->getArg(closure_parameter));
  old.eraseFromParent();
  entry->setName(compiled_entry_name);
  kernel.entry = entry;

  // A grid constant is read where the driver put it, even when its address is taken. A closure that
  // is written to, as a mutable member allows, needs a copy for each thread instead.
  const auto grid_constant = llvm::Attribute::get(entry->getContext(), "nvvm.grid_constant");
  entry->addParamAttr(frame_parameter, grid_constant);
  if (!writes_to_closure(*entry->getArg(closure_parameter))) {
    entry->addParamAttr(closure_parameter, grid_constant);
    read_at_start(*entry->getArg(closure_parameter));
    load_global_pointers(*entry->getArg(closure_parameter));
  }
  if (request.variant.kind == launch_kind::range)
    skip_items_past_the_range(*entry, request.variant.dimensions);
}

llvm::Argument* local_memory_parameter_of(llvm::Function& entry) {
  return entry.arg_size() > local_memory_parameter ? entry.getArg(local_memory_parameter) : nullptr;
}

llvm::Value* load_from_frame(llvm::IRBuilderBase& builder, llvm::Type* type, std::size_t offset) {
  llvm::Value* frame = builder.GetInsertBlock()->getParent()->getArg(frame_parameter);
  llvm::LoadInst* load =
      builder.CreateLoad(type, builder.CreateInBoundsPtrAdd(frame, builder.getInt64(offset)));
  load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                    llvm::MDNode::get(builder.getContext(), {}));
  return load;
}

}  // namespace spoke::nvptx
