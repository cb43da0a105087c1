#include <llvm/IR/Metadata.h>

#include "compiler/import/steps.hpp"
#include "compiler/ir/builtins.hpp"
#include "support/error.hpp"

namespace spoke::importer {
namespace {

constexpr llvm::Align closure_alignment = llvm::Align::Constant<8>();
constexpr std::uint64_t pointer_slot_bytes = 16;
constexpr std::uint64_t closure_byte_limit = std::uint64_t{1} << 20U;

// One of the lists that OpenCL C's front end attaches to a kernel, with a text for each parameter.
llvm::StringRef described(const llvm::Argument& parameter, llvm::StringRef list) {
  const llvm::MDNode* texts = parameter.getParent()->getMetadata(list);
  if (texts == nullptr || parameter.getArgNo() >= texts->getNumOperands()) return "";
  const auto* text =
      llvm::dyn_cast_or_null<llvm::MDString>(texts->getOperand(parameter.getArgNo()));
  return text != nullptr ? text->getString() : "";
}

std::uint32_t required(const llvm::Function& kernel, llvm::StringRef list, unsigned index,
                       std::uint32_t otherwise) {
  const llvm::MDNode* sizes = kernel.getMetadata(list);
  if (sizes == nullptr || index >= sizes->getNumOperands()) return otherwise;
  const auto* size =
      llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(sizes->getOperand(index));
  return size != nullptr ? size->getLimitedValue(UINT32_MAX) : otherwise;
}

std::string spelling_of(const llvm::Type& type) {
  if (type.isPointerTy()) return "pointer";
  if (type.isStructTy()) return "struct";
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

number_kind number_of(const llvm::Argument& parameter) {
  if (parameter.getType()->isFloatingPointTy()) return number_kind::floating;
  if (!parameter.getType()->isIntegerTy()) return number_kind::none;
  const llvm::StringRef base = described(parameter, "kernel_arg_base_type");
  if (llvm::is_contained({"char", "short", "int", "long"}, base))
    return number_kind::signed_integer;
  return llvm::is_contained({"uchar", "ushort", "uint", "ulong"}, base)
             ? number_kind::unsigned_integer
             : number_kind::integer;
}

imported_parameter describe(const llvm::Argument& source) {
  llvm::Type* type = source.hasByValAttr() ? source.getParamByValType() : source.getType();
  imported_parameter parameter;
  parameter.name = described(source, "kernel_arg_name");
  if (parameter.name.empty()) parameter.name = source.getName();
  parameter.type = described(source, "kernel_arg_type");
  if (parameter.type.empty()) parameter.type = spelling_of(*type);

  const llvm::DataLayout& layout = source.getParent()->getDataLayout();
  if (type->isTargetExtTy() || !type->isSized() ||
      layout.getTypeAllocSize(type) > closure_byte_limit)
    fail(error_kind::build,
         "parameter {} of kernel '{}' has the type '{}', which Spoke cannot pass. Use a pointer",
         source.getArgNo(), source.getParent()->getName().str(), parameter.type);
  parameter.size = layout.getTypeAllocSize(type);
  if (source.hasByValAttr() || !type->isPointerTy()) {
    parameter.alignment = std::min(layout.getABITypeAlign(type), closure_alignment).value();
    parameter.number = number_of(source);
  } else if (type->getPointerAddressSpace() == in_local) {
    // A kernel may cast the pointer to one to vectors.
    parameter.kind = parameter_kind::local_pointer;
    parameter.alignment = abi::builtin_memory_alignment;
  } else {
    parameter.kind = parameter_kind::global_pointer;
    parameter.is_const = type->getPointerAddressSpace() == in_constant ||
                         source.onlyReadsMemory() ||
                         described(source, "kernel_arg_type_qual").contains("const");
  }
  return parameter;
}

imported_kernel describe(const llvm::Function& source) {
  imported_kernel kernel;
  kernel.name = source.getName();
  kernel.symbol = "spoke.entry." + kernel.name;
  kernel.required_sub_group_size = required(source, "intel_reqd_sub_group_size", 0, 0);
  if (source.hasMetadata("reqd_work_group_size"))
    for (unsigned axis = 0; axis < 3; ++axis)
      kernel.required_local_size[axis] = required(source, "reqd_work_group_size", axis, 1);

  std::uint64_t end = sizeof(imported_launch);
  for (const llvm::Argument& argument : source.args()) {
    imported_parameter& parameter = kernel.parameters.emplace_back(describe(argument));
    const bool is_value = parameter.kind == parameter_kind::value;
    parameter.offset =
        llvm::alignTo(end, is_value ? parameter.alignment : closure_alignment.value());
    end = parameter.offset +
          (parameter.kind == parameter_kind::global_pointer ? pointer_slot_bytes : parameter.size);
    if (end > closure_byte_limit)
      fail(error_kind::build,
           "the parameters of kernel '{}' take more than {} bytes. Use a pointer", kernel.name,
           closure_byte_limit);
  }
  kernel.closure_size = llvm::alignTo(end, closure_alignment);
  kernel.closure_alignment = closure_alignment.value();
  return kernel;
}

llvm::Value* unpack(llvm::IRBuilderBase& builder, const llvm::Argument& source,
                    const imported_parameter& parameter) {
  llvm::Type* type = source.getType();
  if (parameter.kind == parameter_kind::local_pointer) {
    llvm::Value* start = call_builtin(builder, builtin::local_memory, builder.getPtrTy());
    llvm::Value* offset = load_from_launch(builder, builder.getInt64Ty(), parameter.offset);
    return builder.CreateAddrSpaceCast(builder.CreateInBoundsPtrAdd(start, offset), type);
  }
  if (source.hasByValAttr()) {
    llvm::AllocaInst* copy = builder.CreateAlloca(source.getParamByValType());
    copy->setAlignment(std::max(copy->getAlign(), source.getParamAlign().valueOrOne()));
    llvm::Value* closure = builder.GetInsertBlock()->getParent()->getArg(0);
    builder.CreateMemCpy(copy, copy->getAlign(),
                         builder.CreateInBoundsPtrAdd(closure, builder.getInt64(parameter.offset)),
                         llvm::commonAlignment(closure_alignment, parameter.offset),
                         parameter.size);
    return builder.CreateAddrSpaceCast(copy, type);
  }
  if (!type->isIntegerTy()) return load_from_launch(builder, type, parameter.offset);
  llvm::Type* whole_bytes = builder.getIntNTy(parameter.size * 8);
  return builder.CreateTrunc(load_from_launch(builder, whole_bytes, parameter.offset), type);
}

void build_entry(llvm::Function& source, const imported_kernel& kernel) {
  llvm::IRBuilder<> builder(source.getContext());
  llvm::Function* entry = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
      llvm::GlobalValue::ExternalLinkage, kernel.symbol, source.getParent());
  if (entry->getName() != kernel.symbol)
    fail(error_kind::build, "the name '{}' is Spoke's own. Choose another", kernel.symbol);
  builder.SetInsertPoint(llvm::BasicBlock::Create(source.getContext(), "", entry));
  llvm::SmallVector<llvm::Value*> arguments;
  for (const auto [argument, parameter] : llvm::zip(source.args(), kernel.parameters))
    arguments.push_back(unpack(builder, argument, parameter));
  builder.CreateCall(&source, arguments);
  builder.CreateRetVoid();
}

}  // namespace

llvm::Value* load_from_launch(llvm::IRBuilderBase& builder, llvm::Type* type, std::size_t offset) {
  llvm::Value* closure = builder.GetInsertBlock()->getParent()->getArg(0);
  return builder.CreateAlignedLoad(type,
                                   builder.CreateInBoundsPtrAdd(closure, builder.getInt64(offset)),
                                   llvm::commonAlignment(closure_alignment, offset));
}

void build_entries(program& program) {
  llvm::Module& module = program.module();
  for (llvm::GlobalVariable& list : llvm::make_early_inc_range(module.globals()))
    if (list.hasAppendingLinkage() && list.use_empty()) list.eraseFromParent();
  for (llvm::GlobalObject& object : module.global_objects())
    if (!object.isDeclaration()) object.setLinkage(llvm::GlobalValue::InternalLinkage);

  for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(module)))
    if (function->getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function->isDeclaration())
      build_entry(*function, program.result.kernels.emplace_back(describe(*function)));
}

}  // namespace spoke::importer
