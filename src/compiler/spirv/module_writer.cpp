#include "compiler/spirv/module_writer.hpp"

#include <cstring>

#include "support/error.hpp"

namespace spoke::spirv {
namespace {

constexpr std::size_t max_instruction_words = 0xffff;

words with_text(words before, llvm::StringRef text, const words& after = {}) {
  const std::size_t start = before.size();
  before.resize(start + text.size() / 4 + 1);
  std::memcpy(&before[start], text.data(), text.size());
  llvm::append_range(before, after);
  return before;
}

spv::StorageClass storage_class_of(unsigned space) {
  switch (space) {
    case generic_space:
      return spv::StorageClassGeneric;
    case global_space:
      return spv::StorageClassCrossWorkgroup;
    case constant_space:
      return spv::StorageClassUniformConstant;
    case local_space:
      return spv::StorageClassWorkgroup;
    case private_space:
      return spv::StorageClassFunction;
    default:
      fail(error_kind::build, "it uses address space {}, which the device lacks", space);
  }
}

[[noreturn]] void refuse(const auto& type_or_constant) {
  std::string text;
  llvm::raw_string_ostream(text) << type_or_constant;
  fail(error_kind::build, "it uses '{}', which Spoke cannot write as SPIR-V", text.substr(0, 200));
}

}  // namespace

void append(words& section, spv::Op op, const words& arguments) {
  if (arguments.size() >= max_instruction_words)
    fail(error_kind::build, "it needs an instruction of {} words, and SPIR-V allows {}",
         arguments.size() + 1, max_instruction_words);
  section.push_back((arguments.size() + 1) << spv::WordCountShift | op);
  llvm::append_range(section, arguments);
}

module_writer::module_writer(unsigned version)
    : version_(version),
      capabilities_{spv::CapabilityAddresses, spv::CapabilityKernel, spv::CapabilityInt64} {}

void module_writer::require(spv::Capability capability, const char* extension) {
  require(capability);
  extensions_.insert(extension);
}

void module_writer::decorate(id target, spv::Decoration decoration, const words& arguments) {
  words all = {target, decoration};
  llvm::append_range(all, arguments);
  append(decorations_, spv::OpDecorate, all);
}

void module_writer::add_execution_mode(spv::ExecutionMode mode, const words& arguments) {
  words all = {entry_, mode};
  llvm::append_range(all, arguments);
  append(execution_modes_, spv::OpExecutionMode, all);
}

id module_writer::declare(spv::Op op, words arguments, bool has_type) {
  const auto [found, is_new] = declared_.try_emplace({op, arguments}, next_id_);
  if (is_new) {
    arguments.insert(arguments.begin() + (has_type ? 1 : 0), new_id());
    append(declarations_, op, arguments);
  }
  return found->second;
}

id module_writer::type(llvm::Type* type) {
  const unsigned bits = type->getScalarSizeInBits();
  if (type->isVoidTy()) return declare(spv::OpTypeVoid, {}, false);
  if (type->isIntegerTy(1)) return declare(spv::OpTypeBool, {}, false);
  if (type->isIntegerTy() && is_legal_width(bits)) {
    if (bits < 32) require(bits == 8 ? spv::CapabilityInt8 : spv::CapabilityInt16);
    return declare(spv::OpTypeInt, {bits, 0}, false);
  }
  if (type->isHalfTy() || type->isFloatTy() || type->isDoubleTy()) {
    if (bits != 32) require(bits == 16 ? spv::CapabilityFloat16 : spv::CapabilityFloat64);
    return declare(spv::OpTypeFloat, {bits}, false);
  }
  if (type->isPointerTy())
    return pointer_type(llvm::Type::getInt8Ty(type->getContext()), type->getPointerAddressSpace());
  words members;
  for (llvm::Type* member : type->subtypes()) members.push_back(this->type(member));
  if (type->isStructTy()) return declare(spv::OpTypeStruct, members, false);
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    return declare(spv::OpTypeVector, {members[0], vector->getNumElements()}, false);
  if (!type->isArrayTy()) refuse(*type);
  const id length = constant(llvm::ConstantInt::get(llvm::Type::getInt64Ty(type->getContext()),
                                                    type->getArrayNumElements()));
  return declare(spv::OpTypeArray, {members[0], length}, false);
}

id module_writer::pointer_type(llvm::Type* element, unsigned space) {
  if (space == generic_space) require(spv::CapabilityGenericPointer);
  return declare(spv::OpTypePointer, {storage_class_of(space), type(element)}, false);
}

id module_writer::function_type(const words& result_and_parameters) {
  return declare(spv::OpTypeFunction, result_and_parameters, false);
}

id module_writer::constant(llvm::Constant* value) {
  if (llvm::isa<llvm::UndefValue>(value)) value = llvm::Constant::getNullValue(value->getType());
  words arguments = {type(value->getType())};
  if (value->getType()->isIntegerTy(1))
    return declare(value->isNullValue() ? spv::OpConstantFalse : spv::OpConstantTrue, arguments,
                   true);
  if (llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(value)) {
    const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value);
    const llvm::APInt bits = real ? real->getValue().bitcastToAPInt() : value->getUniqueInteger();
    arguments.push_back(llvm::Lo_32(bits.getZExtValue()));
    if (bits.getBitWidth() > 32) arguments.push_back(llvm::Hi_32(bits.getZExtValue()));
    return declare(spv::OpConstant, arguments, true);
  }
  if (value->isNullValue()) return declare(spv::OpConstantNull, arguments, true);
  if (!value->getType()->isArrayTy()) refuse(*value);
  for (unsigned index = 0; llvm::Constant* element = value->getAggregateElement(index); ++index)
    arguments.push_back(constant(element));
  return declare(spv::OpConstantComposite, arguments, true);
}

id module_writer::add_variable(id pointer, spv::StorageClass storage, const words& initializer) {
  const id result = new_id();
  words arguments = {pointer, result, storage};
  llvm::append_range(arguments, initializer);
  append(declarations_, spv::OpVariable, arguments);
  if (storage == spv::StorageClassInput || version_ >= 14) interface_.push_back(result);
  return result;
}

id module_writer::variable(llvm::GlobalVariable& global) {
  const unsigned space = global.getAddressSpace();
  const id pointer = pointer_type(global.getValueType(), space);
  const id result =
      add_variable(pointer, storage_class_of(space),
                   space == local_space ? words{} : words{constant(global.getInitializer())});
  // PoCL gives each work-group its own local variable only if the kernel's name and a dot begin its
  // name, as they do in OpenCL C.
  const char* owner = space == local_space ? compiled_entry_name : "spoke";
  append(names_, spv::OpName, with_text({result}, fmt::format("{}.variable{}", owner, result)));
  decorate(result, spv::DecorationAlignment,
           {static_cast<std::uint32_t>(global.getAlign().valueOrOne().value())});
  if (global.isConstant()) decorate(result, spv::DecorationConstant);
  return result;
}

id module_writer::variable(spv::BuiltIn which, llvm::Type* type) {
  id& result = builtin_variables_[which];
  if (result != 0) return result;
  result =
      add_variable(declare(spv::OpTypePointer, {spv::StorageClassInput, this->type(type)}, false),
                   spv::StorageClassInput, {});
  decorate(result, spv::DecorationBuiltIn, {which});
  decorate(result, spv::DecorationConstant);
  return result;
}

std::string module_writer::finish(const words& code) const {
  words all = {spv::MagicNumber, version_ / 10 << 16 | version_ % 10 << 8, 0, next_id_, 0};
  for (const spv::Capability capability : capabilities_)
    append(all, spv::OpCapability, {capability});
  for (const std::string& name : extensions_) append(all, spv::OpExtension, with_text({}, name));
  append(all, spv::OpExtInstImport, with_text({opencl_functions_}, "OpenCL.std"));
  append(all, spv::OpMemoryModel, {spv::AddressingModelPhysical64, spv::MemoryModelOpenCL});
  append(all, spv::OpEntryPoint,
         with_text({spv::ExecutionModelKernel, entry_}, compiled_entry_name, interface_));
  llvm::append_range(all, execution_modes_);
  // Drivers take atomics on generic pointers only in a module that claims this source.
  append(all, spv::OpSource, {spv::SourceLanguageOpenCL_CPP, 100000});
  for (const words* section : {&names_, &decorations_, &declarations_, &code})
    llvm::append_range(all, *section);
  return {reinterpret_cast<const char*>(all.data()), all.size() * sizeof(std::uint32_t)};
}

}  // namespace spoke::spirv
