#include "compiler/import/builtins/builtin_call.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>

#include "compiler/import/library.hpp"
#include "support/error.hpp"

namespace spoke::importer {
namespace {

// Removes a name that the Itanium mangling has put its length in front of.
llvm::StringRef take_counted(llvm::StringRef& text) {
  std::size_t length = 0;
  if (text.consumeInteger(10, length)) return "";
  const llvm::StringRef name = text.take_front(length);
  text = text.substr(length);
  return name;
}

bool starts_unsigned(llvm::StringRef parameters) {
  for (;;) {
    parameters = parameters.ltrim("PVKr");
    if (parameters.consume_front("U"))
      take_counted(parameters);
    else if (parameters.starts_with("Dv"))
      parameters = parameters.split('_').second;
    else
      return parameters.find_first_of("htjmy") == 0;
  }
}

// The translator adds the result's type to some names, as in ConvertFToS_Rint4_sat.
std::string without_result_type(llvm::StringRef name) {
  const auto [front, type_and_rest] = name.split("_R");
  return (front + type_and_rest.substr(type_and_rest.find('_'))).str();
}

}  // namespace

library::library(llvm::Module& user)
    : user_(user),
      source_(llvm::cantFail(
          llvm::getLazyBitcodeModule({library_bitcode(), "library"}, user.getContext()))) {}

llvm::Function* library::find(const llvm::Twine& name) {
  const llvm::Function* function = source_->getFunction(("__spoke_opencl_" + name).str());
  if (function == nullptr) return nullptr;
  return llvm::cast<llvm::Function>(
      user_.getOrInsertFunction(function->getName(), function->getFunctionType()).getCallee());
}

void library::link() {
  llvm::cantFail(source_->materializeMetadata());
  while (!source_->named_metadata_empty())
    source_->eraseNamedMetadata(&*source_->named_metadata_begin());
  source_->setTargetTriple(user_.getTargetTriple());
  llvm::Linker::linkModules(user_, std::move(source_), llvm::Linker::LinkOnlyNeeded,
                            [](llvm::Module& linked, const llvm::StringSet<>& added) {
                              for (llvm::GlobalObject& object : linked.global_objects()) {
                                if (!added.contains(object.getName()) || object.isDeclaration())
                                  continue;
                                object.setComdat(nullptr);
                                object.setLinkage(llvm::GlobalValue::InternalLinkage);
                              }
                            });
}

builtin_call::builtin_call(llvm::CallInst& call, library& functions)
    : IRBuilder(&call), original(call), type(call.getType()), functions(functions) {
  llvm::StringRef symbol = call.getCalledOperand()->getName().split('.').first;
  if (symbol.consume_front("_Z")) {
    mangled_parameters = symbol;
    symbol = take_counted(mangled_parameters);
    is_unsigned = starts_unsigned(mangled_parameters);
  } else if (!symbol.starts_with("__") && symbol != "printf") {
    return;
  }
  if (symbol.consume_front("__spirv_ocl_")) {
    is_unsigned = symbol.consume_front("u_");
    symbol.consume_front("s_");
  } else {
    symbol.consume_front("__spirv_");
  }
  name = without_result_type(symbol);
}

Value* builtin_call::argument(unsigned index) const {
  if (index >= original.arg_size()) refuse("with too few arguments");
  return original.getArgOperand(index);
}

values builtin_call::arguments(unsigned first) const {
  values all = {argument(first)};
  llvm::append_range(all, llvm::drop_begin(original.args(), first + 1));
  return all;
}

std::optional<std::uint64_t> builtin_call::constant(unsigned index) const {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(argument(index));
  return known != nullptr ? std::optional(known->getLimitedValue()) : std::nullopt;
}

Value* builtin_call::by_lanes(llvm::Type* result, llvm::ArrayRef<Value*> operands,
                              llvm::function_ref<Value*(const values&, unsigned)> function) {
  if (!result->isVectorTy()) return function(values(operands), 0);
  Value* whole = llvm::PoisonValue::get(result);
  for (unsigned lane = 0; lane < lanes_of(result); ++lane) {
    values elements(operands);
    for (Value*& element : elements)
      if (element->getType()->isVectorTy()) element = CreateExtractElement(element, lane);
    whole = CreateInsertElement(whole, function(elements, lane), lane);
  }
  return whole;
}

Value* builtin_call::convert(Value* value, llvm::Type* to) {
  const auto is_number = [](const llvm::Type* of) {
    return of->isIntOrIntVectorTy() || of->isFPOrFPVectorTy();
  };
  if (!is_number(value->getType()) || !is_number(to) || lanes_of(value->getType()) != lanes_of(to))
    refuse("with types that it does not take");
  return CreateCast(llvm::CastInst::getCastOpcode(value, !is_unsigned, to, !is_unsigned), value,
                    to);
}

Value* builtin_call::truth(Value* condition) {
  return type->isVectorTy() ? CreateSExt(condition, type) : CreateZExt(condition, type);
}

Value* builtin_call::variable(llvm::Type* held) {
  return new llvm::AllocaInst(held, 0, "", original.getFunction()->front().begin());
}

void builtin_call::refuse(llvm::StringRef reason) const {
  fail(error_kind::build, "calls '{}' {}", name, reason.str());
}

std::string library_suffix(const llvm::Type* type, bool is_unsigned) {
  const char kind = type->isFPOrFPVectorTy() ? 'f' : is_unsigned ? 'u' : 'i';
  return fmt::format("{}{}", kind, type->getScalarSizeInBits());
}

unsigned lanes_of(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

std::optional<abi::operation> operation_named(llvm::StringRef name, const builtin_call& call) {
  using enum abi::operation;
  if (!name.consume_back("EXT")) name.consume_back("KHR");
  return llvm::StringSwitch<std::optional<abi::operation>>(name)
      .Cases({"add", "IAdd", "FAdd"}, add)
      .Cases({"mul", "IMul", "FMul"}, multiply)
      .Cases({"SMin", "FMin"}, min)
      .Cases({"SMax", "FMax"}, max)
      .Case("UMin", unsigned_min)
      .Case("UMax", unsigned_max)
      .Case("min", call.is_unsigned ? unsigned_min : min)
      .Case("max", call.is_unsigned ? unsigned_max : max)
      .Cases({"and", "And", "BitwiseAnd", "LogicalAnd"}, bit_and)
      .Cases({"or", "Or", "BitwiseOr", "LogicalOr"}, bit_or)
      .Cases({"xor", "Xor", "BitwiseXor", "LogicalXor"}, bit_xor)
      .Cases({"xchg", "exchange", "Exchange"}, exchange)
      .Default(std::nullopt);
}

abi::scope scope_at(const builtin_call& call, unsigned index) {
  using enum abi::scope;
  static constexpr std::array of_opencl = {work_item, work_group, device, system, sub_group};
  static constexpr std::array of_spirv = {system, device, work_group, sub_group, work_item};
  const auto& scopes = is_spirv_instruction(call) ? of_spirv : of_opencl;
  const std::uint64_t given = call.constant(index).value_or(scopes.size());
  return given < scopes.size() ? scopes[given] : system;
}

}  // namespace spoke::importer
