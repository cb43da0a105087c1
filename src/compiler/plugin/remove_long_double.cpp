#include "compiler/plugin/remove_long_double.hpp"

#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace spoke::plugin {
namespace {

static_assert(std::numeric_limits<long double>::digits == 64, "constants are folded in x86_fp80");
constexpr unsigned long_double_bits = 80;

std::optional<long double> value_of(const llvm::Value* value) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(value);
  if (constant == nullptr || !constant->getType()->isX86_FP80Ty()) return std::nullopt;
  long double number = 0;
  std::memcpy(&number, constant->getValue().bitcastToAPInt().getRawData(), long_double_bits / 8);
  return number;
}

llvm::Constant* constant_of(llvm::LLVMContext& context, long double number) {
  std::uint64_t words[2] = {};
  std::memcpy(words, &number, long_double_bits / 8);
  return llvm::ConstantFP::get(context, llvm::APFloat(llvm::APFloat::x87DoubleExtended(),
                                                      llvm::APInt(long_double_bits, words)));
}

// Both `logl` and `llvm.log.f80` are `log`.
std::optional<long double> evaluate(llvm::StringRef name, llvm::ArrayRef<long double> arguments) {
  if (!name.consume_back(name.consume_front("llvm.") ? ".f80" : "l")) return std::nullopt;
  if (name == "pow" && arguments.size() == 2) return std::pow(arguments[0], arguments[1]);
  const auto function = llvm::StringSwitch<long double (*)(long double)>(name)
                            .Case("acos", acosl)
                            .Case("asin", asinl)
                            .Case("atan", atanl)
                            .Case("cos", cosl)
                            .Case("exp", expl)
                            .Case("log", logl)
                            .Case("log10", log10l)
                            .Case("log2", log2l)
                            .Case("sin", sinl)
                            .Case("sqrt", sqrtl)
                            .Case("tan", tanl)
                            .Default(nullptr);
  if (function == nullptr || arguments.size() != 1) return std::nullopt;
  return function(arguments[0]);
}

llvm::Value* fold_call(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || !call.getType()->isX86_FP80Ty())
    return nullptr;
  llvm::SmallVector<long double> arguments;
  for (const llvm::Value* argument : call.args()) {
    const std::optional<long double> number = value_of(argument);
    if (!number) return nullptr;
    arguments.push_back(*number);
  }
  const std::optional<long double> result = evaluate(callee->getName(), arguments);
  return result ? constant_of(call.getContext(), *result) : nullptr;
}

// The float or double that equals `value`, if there is one.
llvm::Value* exact_source(llvm::Value* value) {
  if (const auto* widened = llvm::dyn_cast<llvm::FPExtInst>(value)) return widened->getOperand(0);
  const std::optional<long double> number = value_of(value);
  if (!number || static_cast<double>(*number) != *number) return nullptr;
  return llvm::ConstantFP::get(llvm::Type::getDoubleTy(value->getContext()),
                               static_cast<double>(*number));
}

// One operation on exact operands gains nothing from the digits that are then rounded away.
llvm::Value* narrow(llvm::FPTruncInst& rounding) {
  const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(rounding.getOperand(0));
  if (operation == nullptr || !operation->getType()->isX86_FP80Ty()) return nullptr;
  llvm::Value* left = exact_source(operation->getOperand(0));
  llvm::Value* right = exact_source(operation->getOperand(1));
  if (left == nullptr || right == nullptr) return nullptr;
  llvm::IRBuilder<> builder(&rounding);
  left = builder.CreateFPExt(left, builder.getDoubleTy());
  right = builder.CreateFPExt(right, builder.getDoubleTy());
  return builder.CreateFPTrunc(builder.CreateBinOp(operation->getOpcode(), left, right),
                               rounding.getType());
}

}  // namespace

bool remove_long_double(llvm::Function& function) {
  bool changed = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    llvm::Value* replacement = nullptr;
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      replacement = fold_call(*call);
    else if (auto* rounding = llvm::dyn_cast<llvm::FPTruncInst>(&instruction))
      replacement = narrow(*rounding);
    if (replacement == nullptr) continue;
    instruction.replaceAllUsesWith(replacement);
    instruction.eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace spoke::plugin
