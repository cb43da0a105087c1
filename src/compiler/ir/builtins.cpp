#include "compiler/ir/builtins.hpp"

#include <array>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "support/error.hpp"

namespace spoke {
namespace {

enum class effect : std::uint8_t { none, collective, memory };

struct description {
  llvm::StringRef name;
  effect effects;
  bool is_overloaded = false;
};

constexpr llvm::StringLiteral prefix = "__spoke_";

// In the order of the enumeration.
constexpr auto descriptions = std::to_array<description>({
    {"on_device", effect::none},
    {"global_id", effect::none},
    {"global_size", effect::none},
    {"local_id", effect::none},
    {"local_size", effect::none},
    {"group_id", effect::none},
    {"group_count", effect::none},
    {"sub_group_id", effect::none},
    {"sub_group_local_id", effect::none},
    {"sub_group_max_size", effect::none},
    {"local_memory", effect::none},
    {"scratch_memory", effect::none},
    {"barrier", effect::collective},
    {"shuffle", effect::collective, true},
    {"ballot", effect::collective},
    {"broadcast", effect::collective, true},
    {"reduce", effect::collective, true},
    {"inclusive_scan", effect::collective, true},
    {"exclusive_scan", effect::collective, true},
    {"atomic_update", effect::memory, true},
    {"atomic_load", effect::memory, true},
    {"atomic_store", effect::memory, true},
    {"atomic_compare_exchange", effect::memory, true},
    {"fence", effect::memory},
    {"is_private", effect::none},
    {"is_local", effect::none},
    {"fail", effect::memory},
});
static_assert(descriptions.size() == static_cast<std::size_t>(builtin::fail) + 1);

const description& describe(builtin which) { return descriptions[static_cast<std::size_t>(which)]; }

std::uint64_t constant_argument(const llvm::CallInst& call, unsigned index) {
  const auto* value = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(index));
  if (value == nullptr)
    fail(error_kind::build, "argument {} of {} must be a constant", index + 1,
         call.getCalledFunction()->getName().str());
  return value->getZExtValue();
}

}  // namespace

std::optional<builtin> builtin_of(const llvm::Value& function_or_call) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&function_or_call);
  const auto* function =
      call ? call->getCalledFunction() : llvm::dyn_cast<llvm::Function>(&function_or_call);
  if (function == nullptr) return std::nullopt;
  llvm::StringRef name = function->getName();
  if (!name.consume_front(prefix)) return std::nullopt;
  const llvm::StringRef without_suffix = name.rsplit('_').first;
  for (const auto [index, entry] : llvm::enumerate(descriptions))
    if (entry.name == (entry.is_overloaded ? without_suffix : name))
      return static_cast<builtin>(index);
  return std::nullopt;
}

llvm::SmallVector<llvm::CallInst*> calls_to(builtin which, llvm::Function& caller) {
  llvm::SmallVector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(caller))
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        call && builtin_of(*call) == which)
      calls.push_back(call);
  return calls;
}

llvm::CallInst* call_builtin(llvm::IRBuilderBase& builder, builtin which, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments) {
  std::string name = (prefix + describe(which).name).str();
  if (describe(which).is_overloaded)
    name += fmt::format("_{}{}", result->isIntegerTy() ? 'i' : 'f', result->getScalarSizeInBits());
  llvm::SmallVector<llvm::Type*> parameters;
  for (const llvm::Value* argument : arguments) parameters.push_back(argument->getType());
  llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, llvm::FunctionType::get(result, parameters, false));
  set_builtin_attributes(*llvm::cast<llvm::Function>(callee.getCallee()), which);
  return builder.CreateCall(callee, arguments);
}

void set_builtin_attributes(llvm::Function& declaration, builtin which) {
  declaration.setDoesNotThrow();
  if (which != builtin::fail) declaration.setWillReturn();
  switch (describe(which).effects) {
    case effect::none:
      declaration.setDoesNotAccessMemory();
      declaration.addFnAttr(llvm::Attribute::Speculatable);
      break;
    case effect::collective:
      declaration.setConvergent();
      declaration.addFnAttr(llvm::Attribute::NoMerge);
      // A shuffle or a ballot exchanges values alone; the others also order memory.
      if (which == builtin::shuffle || which == builtin::ballot)
        declaration.setOnlyAccessesInaccessibleMemory();
      break;
    case effect::memory:
      break;
  }
}

unsigned axis_of(const llvm::CallInst& id_or_size) {
  const std::uint64_t axis = constant_argument(id_or_size, 0);
  if (axis > 2) fail(error_kind::build, "a kernel asks for axis {}, but there are three", axis);
  return static_cast<unsigned>(axis);
}

abi::scope scope_of(const llvm::CallInst& barrier_or_collective) {
  return static_cast<abi::scope>(constant_argument(barrier_or_collective, 0));
}

abi::operation operation_of(const llvm::CallInst& collective_or_atomic_update) {
  return static_cast<abi::operation>(constant_argument(collective_or_atomic_update, 2));
}

llvm::Constant* identity_of(abi::operation operation, llvm::Type* type) {
  using enum abi::operation;
  if (type->isFPOrFPVectorTy()) {
    if (operation == min || operation == max)
      return llvm::ConstantFP::getInfinity(type, operation == max);
    return llvm::ConstantFP::get(type, operation == multiply ? 1.0 : 0.0);
  }
  const unsigned bits = type->getScalarSizeInBits();
  switch (operation) {
    case multiply:
      return llvm::ConstantInt::get(type, 1);
    case min:
      return llvm::ConstantInt::get(type, llvm::APInt::getSignedMaxValue(bits));
    case max:
      return llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(bits));
    case unsigned_min:
    case bit_and:
      return llvm::Constant::getAllOnesValue(type);
    default:
      return llvm::Constant::getNullValue(type);
  }
}

llvm::Value* combine(llvm::IRBuilderBase& builder, abi::operation operation, llvm::Value* left,
                     llvm::Value* right) {
  using enum abi::operation;
  namespace intrinsic = llvm::Intrinsic;
  const bool is_float = left->getType()->isFPOrFPVectorTy();
  switch (operation) {
    case add:
      return is_float ? builder.CreateFAdd(left, right) : builder.CreateAdd(left, right);
    case multiply:
      return is_float ? builder.CreateFMul(left, right) : builder.CreateMul(left, right);
    case min:
      return builder.CreateBinaryIntrinsic(is_float ? intrinsic::minnum : intrinsic::smin, left,
                                           right);
    case max:
      return builder.CreateBinaryIntrinsic(is_float ? intrinsic::maxnum : intrinsic::smax, left,
                                           right);
    case unsigned_min:
      return builder.CreateBinaryIntrinsic(intrinsic::umin, left, right);
    case unsigned_max:
      return builder.CreateBinaryIntrinsic(intrinsic::umax, left, right);
    case bit_and:
      return builder.CreateAnd(left, right);
    case bit_or:
      return builder.CreateOr(left, right);
    case bit_xor:
      return builder.CreateXor(left, right);
    case exchange:
      return right;
  }
  fail(error_kind::build, "a kernel uses the unknown operation {}", static_cast<int>(operation));
}

}  // namespace spoke
