// All of a module but the bodies of its functions.
#include "compiler/import/spirv/reader.hpp"
#include "compiler/import/steps.hpp"
#include "support/error.hpp"

namespace spoke::importer {
namespace {

unsigned space_of(word storage_class) {
  switch (storage_class) {
    case spv::StorageClassFunction:
    case spv::StorageClassPrivate:
      return 0;
    case spv::StorageClassUniformConstant:
      return in_constant;
    case spv::StorageClassWorkgroup:
      return in_local;
    case spv::StorageClassGeneric:
      return in_generic;
    default:
      return in_global;
  }
}

[[noreturn]] void refuse_id(word id, const char* wanted) {
  fail(error_kind::build, "the SPIR-V module is corrupt: id {} is not {}", id, wanted);
}

void attach(llvm::Function& kernel, llvm::StringRef list, llvm::ArrayRef<word> sizes) {
  llvm::IRBuilder<> builder(kernel.getContext());
  llvm::SmallVector<llvm::Metadata*> operands;
  for (const word size : sizes)
    operands.push_back(llvm::ConstantAsMetadata::get(builder.getInt32(size)));
  kernel.setMetadata(list, llvm::MDNode::get(kernel.getContext(), operands));
}

}  // namespace

llvm::APInt bits_in(const instruction& literal, unsigned width) {
  llvm::APInt bits(llvm::alignTo(width, 32), 0);
  for (unsigned index = 0; index * 32 < width; ++index)
    bits.insertBits(literal[index], index * 32, 32);
  return bits.trunc(width);
}

spirv_reader::spirv_reader(llvm::LLVMContext& context)
    : module_(std::make_unique<llvm::Module>("spirv", context)), builder_(context) {
  module_->setTargetTriple(llvm::Triple(spir64_triple));
  module_->setDataLayout(module_->getTargetTriple().computeDataLayout());
}

std::unique_ptr<llvm::Module> spirv_reader::read(llvm::ArrayRef<word> words) {
  std::vector<operation> all;
  for (const instruction& each : instructions_in(words)) {
    bool has_result = false, has_type = false;
    spv::HasResultAndType(each.code, &has_result, &has_type);
    const unsigned result = has_type ? 1 : 0;
    all.push_back({each.from(result + (has_result ? 1 : 0)), has_type ? each[0] : 0,
                   has_result ? each[result] : 0});
    note(all.back());
  }
  const auto each_function = [&](auto action) {
    for (std::size_t start = 0; start < all.size(); ++start)
      if (all[start].code == spv::OpFunction)
        (this->*action)(llvm::ArrayRef(all).drop_front(start));
  };

  // An operation on constants is built here, and must fold.
  llvm::Function* scratch =
      llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                             llvm::GlobalValue::InternalLinkage, "", *module_);
  builder_.SetInsertPoint(llvm::BasicBlock::Create(module_->getContext(), "", scratch));
  for (const operation& each : all) {
    if (each.code == spv::OpFunction) break;
    declare(each);
  }
  scratch->eraseFromParent();

  each_function(&spirv_reader::declare_function);
  each_function(&spirv_reader::read_body);
  for (const operation& each : all)
    if (each.code == spv::OpEntryPoint) add_kernel(each);
  for (const auto& [id, known] : ids_) {
    if (known.is_placeholder) refuse_id(id, "defined");
    if (auto* global = llvm::dyn_cast_or_null<llvm::GlobalValue>(known.value);
        global && !global->hasName())
      global->setName(known.name);
  }
  return std::move(module_);
}

void spirv_reader::note(const operation& each) {
  if (each.type_id != 0) ids_[each.id].type_id = each.type_id;
  switch (each.code) {
    case spv::OpName:
      ids_[each[0]].name = each.text_at(1);
      break;
    case spv::OpExtInstImport:
      ids_[each.id].name = each.text_at(0);
      break;
    case spv::OpDecorate:
      ids_[each[0]].decorations.push_back(each.from(1));
      break;
    case spv::OpGroupDecorate:
      for (const word target : each.from(1).operands)
        llvm::append_range(ids_[target].decorations, std::vector(ids_[each[0]].decorations));
      break;
    case spv::OpExecutionMode:
    case spv::OpExecutionModeId:
      execution_modes_.push_back(each);
      break;
    default:
      break;
  }
}

void spirv_reader::declare(const operation& each) {
  if (each.code == spv::OpTypeForwardPointer)
    ids_[each[0]].type = builder_.getPtrTy(space_of(each[1]));
  else if (each.name().starts_with("Type"))
    ids_[each.id].type = make_type(each);
  else if (each.code == spv::OpVariable)
    define(each.id, make_global(each));
  else if (each.type_id != 0)
    define(each.id, make_constant(each));
}

llvm::Type* spirv_reader::make_type(const operation& each) {
  const auto types_from = [&](std::size_t first) {
    llvm::SmallVector<llvm::Type*> types;
    for (const word id : each.from(first).operands) types.push_back(type(id));
    return types;
  };
  switch (each.code) {
    case spv::OpTypeVoid:
      return builder_.getVoidTy();
    case spv::OpTypeBool:
      return builder_.getInt1Ty();
    case spv::OpTypeInt:
      if (each[0] == 0 || each[0] > llvm::IntegerType::MAX_INT_BITS) refuse_id(each.id, "a type");
      return builder_.getIntNTy(each[0]);
    case spv::OpTypeFloat:
      return each[0] == 16   ? builder_.getHalfTy()
             : each[0] == 32 ? builder_.getFloatTy()
                             : builder_.getDoubleTy();
    case spv::OpTypeVector:
      return llvm::FixedVectorType::get(type(each[0]), each[1]);
    case spv::OpTypeArray:
      if (const auto* length = llvm::dyn_cast<llvm::ConstantInt>(value(each[1])))
        return llvm::ArrayType::get(type(each[0]), length->getLimitedValue());
      refuse_id(each[1], "a length");
    case spv::OpTypeRuntimeArray:
      return llvm::ArrayType::get(type(each[0]), 0);
    case spv::OpTypeStruct:
      return llvm::StructType::get(module_->getContext(), types_from(0),
                                   decoration(each.id, spv::DecorationCPacked).has_value());
    case spv::OpTypeOpaque:
      return llvm::StructType::create(module_->getContext());
    case spv::OpTypePointer:
      ids_[each.id].pointee_id = each[1];
      return builder_.getPtrTy(space_of(each[0]));
    case spv::OpTypeFunction:
      return llvm::FunctionType::get(type(each[0]), types_from(1), false);
    case spv::OpTypeEvent:
      return builder_.getPtrTy();
    default:
      fail(error_kind::build, "the SPIR-V module uses Op{}, which Spoke does not support",
           each.name());
  }
}

// A specialisation constant has its default value.
llvm::Constant* spirv_reader::make_constant(const operation& each) {
  llvm::Type* result = type(each.type_id);
  Value* made = nullptr;
  switch (each.code) {
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue:
      return builder_.getTrue();
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse:
    case spv::OpConstantNull:
      return llvm::Constant::getNullValue(result);
    case spv::OpConstant:
    case spv::OpSpecConstant:
      return llvm::ConstantExpr::getBitCast(
          builder_.getInt(bits_in(each, result->getScalarSizeInBits())), result);
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite: {
      llvm::SmallVector<llvm::Constant*> parts;
      for (const word id : each.operands) {
        parts.push_back(llvm::dyn_cast<llvm::Constant>(value(id)));
        if (parts.back() == nullptr) refuse_id(id, "a constant");
      }
      if (auto* array = llvm::dyn_cast<llvm::ArrayType>(result))
        return llvm::ConstantArray::get(array, parts);
      if (auto* fields = llvm::dyn_cast<llvm::StructType>(result))
        return llvm::ConstantStruct::get(fields, parts);
      return llvm::ConstantVector::get(parts);
    }
    case spv::OpSpecConstantOp:
      made = translate(
          {{static_cast<spv::Op>(each[0]), each.from(1).operands}, each.type_id, each.id});
      break;
    default:
      made = translate(each);
  }
  if (!llvm::isa<llvm::Constant>(made)) refuse_id(each.id, "a constant that Spoke can compute");
  return llvm::cast<llvm::Constant>(made);
}

llvm::GlobalVariable* spirv_reader::make_global(const operation& each) {
  llvm::Type* held = pointee(each.type_id);
  auto* variable = new llvm::GlobalVariable(
      *module_, held, decoration(each.id, spv::DecorationConstant).has_value(),
      llvm::GlobalValue::ExternalLinkage, nullptr, "", nullptr, llvm::GlobalValue::NotThreadLocal,
      space_of(each[0]));
  if (const auto alignment = decoration(each.id, spv::DecorationAlignment))
    variable->setAlignment(llvm::MaybeAlign(llvm::bit_floor((*alignment)[0])));
  if (const auto which = decoration(each.id, spv::DecorationBuiltIn)) {
    variable->setName("__spirv_BuiltIn" + builtin_variable_name((*which)[0]));
    return variable;
  }
  const auto linkage = decoration(each.id, spv::DecorationLinkageAttributes);
  if (linkage)
    variable->setName(linkage->text_at(0));
  else
    variable->setLinkage(llvm::GlobalValue::InternalLinkage);
  if (each.operands.size() > 1)
    variable->setInitializer(llvm::dyn_cast<llvm::Constant>(value(each[1])));
  else if (!linkage || linkage->operands.back() != spv::LinkageTypeImport)
    variable->setInitializer(llvm::Constant::getNullValue(held));
  return variable;
}

void spirv_reader::declare_function(llvm::ArrayRef<operation> from_start) {
  const operation& start = from_start.front();
  auto* signature = llvm::dyn_cast<llvm::FunctionType>(type(start[1]));
  if (signature == nullptr) refuse_id(start[1], "a function's type");
  const auto linkage = decoration(start.id, spv::DecorationLinkageAttributes);
  const bool may_repeat = linkage && linkage->operands.back() == spv::LinkageTypeLinkOnceODR;
  llvm::Function* function =
      llvm::Function::Create(signature,
                             may_repeat ? llvm::GlobalValue::LinkOnceODRLinkage
                             : linkage  ? llvm::GlobalValue::ExternalLinkage
                                        : llvm::GlobalValue::InternalLinkage,
                             linkage ? linkage->text_at(0) : "", *module_);
  define(start.id, function);

  for (auto [parameter, given] : llvm::zip(function->args(), from_start.drop_front())) {
    if (given.code != spv::OpFunctionParameter) refuse_id(start.id, "of the type that it claims");
    define(given.id, &parameter);
    parameter.setName(ids_[given.id].name);
    if (!parameter.getType()->isPointerTy()) continue;
    llvm::AttrBuilder facts(module_->getContext());
    for (const instruction& mark : ids_[given.id].decorations) {
      if (mark[0] == spv::DecorationAlignment) facts.addAlignmentAttr(llvm::bit_floor(mark[1]));
      if (mark[0] != spv::DecorationFuncParamAttr) continue;
      if (mark[1] == spv::FunctionParameterAttributeByVal)
        facts.addByValAttr(pointee(given.type_id));
      if (mark[1] == spv::FunctionParameterAttributeNoAlias)
        facts.addAttribute(llvm::Attribute::NoAlias);
      if (mark[1] == spv::FunctionParameterAttributeNoWrite)
        facts.addAttribute(llvm::Attribute::ReadOnly);
    }
    parameter.addAttrs(facts);
  }
}

// An entry point's name is its own, and several may share a function.
void spirv_reader::add_kernel(const instruction& entry_point) {
  auto* body = llvm::dyn_cast<llvm::Function>(value(entry_point[1]));
  if (body == nullptr) refuse_id(entry_point[1], "a function");
  const std::string name = entry_point.text_at(2);
  if (llvm::GlobalValue* namesake = module_->getNamedValue(name)) {
    namesake->setName(name + ".function");
    if (!namesake->isDeclaration()) namesake->setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  llvm::Function* kernel = llvm::Function::Create(
      body->getFunctionType(), llvm::GlobalValue::ExternalLinkage, name, *module_);
  kernel->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  kernel->setAttributes(body->getAttributes());
  for (auto [parameter, original] : llvm::zip(kernel->args(), body->args()))
    parameter.setName(original.getName());
  builder_.SetInsertPoint(llvm::BasicBlock::Create(module_->getContext(), "", kernel));
  builder_.CreateCall(body, llvm::SmallVector<Value*>(llvm::make_pointer_range(kernel->args())));
  builder_.CreateRetVoid();

  for (const instruction& mode : execution_modes_) {
    if (mode[0] != entry_point[1]) continue;
    llvm::SmallVector<word> sizes(mode.from(2).operands);
    if (mode[1] == spv::ExecutionModeLocalSizeId)
      for (word& size : sizes) {
        const auto* known = llvm::dyn_cast<llvm::ConstantInt>(value(size));
        if (known == nullptr) refuse_id(size, "a size");
        size = known->getLimitedValue(UINT32_MAX);
      }
    if (mode[1] == spv::ExecutionModeLocalSize || mode[1] == spv::ExecutionModeLocalSizeId)
      attach(*kernel, "reqd_work_group_size", sizes);
    if (mode[1] == spv::ExecutionModeSubgroupSize)
      attach(*kernel, "intel_reqd_sub_group_size", sizes);
  }
}

// Gives its operands.
std::optional<instruction> spirv_reader::decoration(word id, spv::Decoration kind) {
  for (const instruction& mark : ids_[id].decorations)
    if (mark[0] == static_cast<word>(kind)) return mark.from(1);
  return std::nullopt;
}

llvm::Type* spirv_reader::type(word id) {
  if (ids_[id].type == nullptr) refuse_id(id, "a type");
  return ids_[id].type;
}

// Compilers write a pointer to void for one to bytes.
llvm::Type* spirv_reader::pointee(word pointer_type_id) {
  if (ids_[pointer_type_id].pointee_id == 0) refuse_id(pointer_type_id, "a pointer's type");
  llvm::Type* held = type(ids_[pointer_type_id].pointee_id);
  return held->isSized() ? held : builder_.getInt8Ty();
}

// A value may be used before it is defined.
llvm::Value* spirv_reader::value(word id) {
  record& known = ids_[id];
  if (known.value) return known.value;
  if (known.type_id == 0) refuse_id(id, "a value");
  known.is_placeholder = true;
  return known.value = new llvm::Argument(type(known.type_id));
}

void spirv_reader::define(word id, Value* defined) {
  record& known = ids_[id];
  if (known.value == defined && known.is_placeholder) refuse_id(id, "defined");
  if (known.type_id != 0 && !llvm::isa<llvm::Function>(defined) &&
      defined->getType() != type(known.type_id))
    refuse_id(id, "of the type that it claims");
  if (known.is_placeholder) {
    known.value->replaceAllUsesWith(defined);
    known.is_placeholder = false;
  }
  known.value = defined;
}

}  // namespace spoke::importer
