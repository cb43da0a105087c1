#include <string>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/math_functions.hpp"
#include "compiler/jit/common_steps.hpp"

namespace spoke {
namespace {

namespace intrinsic = llvm::Intrinsic;
using values = llvm::SmallVector<llvm::Value*, 2>;

// The C library's name for the operation; empty if the back end can do it.
llvm::StringRef name_to_expand(const llvm::Instruction& instruction) {
  if (instruction.getOpcode() == llvm::Instruction::FRem) return "fmod";
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return "";
  if (const auto function = find_math_function(call->getCalledOperand()->getName());
      function && call->getType()->isIntegerTy(64))
    return function->name;  // lrint, lround and their kin
  switch (call->getIntrinsicID()) {
    case intrinsic::acos:
    case intrinsic::asin:
    case intrinsic::atan:
    case intrinsic::atan2:
    case intrinsic::cos:
    case intrinsic::cosh:
    case intrinsic::exp:
    case intrinsic::exp10:
    case intrinsic::exp2:
    case intrinsic::frexp:
    case intrinsic::ldexp:
    case intrinsic::llrint:
    case intrinsic::llround:
    case intrinsic::log:
    case intrinsic::log10:
    case intrinsic::log2:
    case intrinsic::lrint:
    case intrinsic::lround:
    case intrinsic::modf:
    case intrinsic::pow:
    case intrinsic::powi:
    case intrinsic::sin:
    case intrinsic::sincos:
    case intrinsic::sinh:
    case intrinsic::tan:
    case intrinsic::tanh:
      return intrinsic::getBaseName(call->getIntrinsicID()).split('.').second;
    default:
      return "";
  }
}

class expander {
 public:
  expander(llvm::Instruction& instruction, llvm::StringRef name)
      : builder_(&instruction), name_(name), result_type_(instruction.getType()) {
    for (llvm::Value* operand : instruction.operand_values())
      if (!llvm::isa<llvm::Function>(operand)) operands_.push_back(operand);
    if (auto* pair = llvm::dyn_cast<llvm::StructType>(result_type_))
      part_types_.assign(pair->element_begin(), pair->element_end());
    else
      part_types_.push_back(result_type_);
  }

  llvm::Value* expand() {
    const values parts = part_types_[0]->isVectorTy() ? lane_by_lane() : scalar(operands_);
    if (!result_type_->isStructTy()) return parts[0];
    llvm::Value* pair = llvm::PoisonValue::get(result_type_);
    return builder_.CreateInsertValue(builder_.CreateInsertValue(pair, parts[0], 0), parts[1], 1);
  }

 private:
  values lane_by_lane() {
    values parts;
    for (llvm::Type* type : part_types_) parts.push_back(llvm::PoisonValue::get(type));
    const unsigned lanes = llvm::cast<llvm::FixedVectorType>(part_types_[0])->getNumElements();
    for (unsigned lane = 0; lane < lanes; ++lane) {
      values operands = operands_;
      for (llvm::Value*& operand : operands)
        if (operand->getType()->isVectorTy())
          operand = builder_.CreateExtractElement(operand, lane);
      for (auto [part, element] : llvm::zip(parts, scalar(operands)))
        part = builder_.CreateInsertElement(part, element, lane);
    }
    return parts;
  }

  llvm::Value* convert(llvm::Value* value, llvm::Type* type) {
    return builder_.CreateCast(llvm::CastInst::getCastOpcode(value, true, type, true), value, type);
  }

  // The libraries have float and double, with int for exponents.
  values scalar(values operands) {
    llvm::Type* real =
        operands[0]->getType()->isDoubleTy() ? builder_.getDoubleTy() : builder_.getFloatTy();
    for (llvm::Value*& operand : operands)
      operand = convert(operand, operand->getType()->isIntegerTy() ? builder_.getInt32Ty() : real);
    values parts = compute(real, operands);
    for (auto [part, type] : llvm::zip(parts, part_types_))
      part = convert(part, type->getScalarType());
    return parts;
  }

  values compute(llvm::Type* real, const values& operands) {
    llvm::Value* x = operands[0];
    if (name_ == "powi") return {integer_power(x, operands[1])};
    if (name_.ends_with("rint")) return {builder_.CreateUnaryIntrinsic(intrinsic::rint, x)};
    if (name_.ends_with("round")) return {builder_.CreateUnaryIntrinsic(intrinsic::round, x)};
    if (part_types_.size() == 1) return {call(name_, real, operands)};

    llvm::Type* second_type = name_ == "frexp" ? builder_.getInt32Ty() : real;
    llvm::Value* second = variable(second_type);
    llvm::Value* first = nullptr;
    if (name_ == "sincos") {
      llvm::Value* sine = variable(real);
      call(name_, builder_.getVoidTy(), {x, sine, second});
      first = builder_.CreateLoad(real, sine);
    } else {
      first = call(name_, real, {x, second});
    }
    return {first, builder_.CreateLoad(second_type, second)};
  }

  llvm::Value* integer_power(llvm::Value* base, llvm::Value* exponent) {
    llvm::Type* real = base->getType();
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(exponent);
    if (known == nullptr) {
      // Only a double holds every int, and with it the sign of the result.
      llvm::Type* wide = builder_.getDoubleTy();
      return call("pow", wide, {convert(base, wide), convert(exponent, wide)});
    }
    llvm::Value* one = llvm::ConstantFP::get(real, 1.0);
    llvm::Value* power = one;
    for (std::uint64_t bits = known->getValue().abs().getZExtValue(); bits != 0; bits /= 2) {
      if (bits % 2 == 1) power = builder_.CreateFMul(power, base);
      base = builder_.CreateFMul(base, base);
    }
    return known->isNegative() ? builder_.CreateFDiv(one, power) : power;
  }

  llvm::Value* variable(llvm::Type* type) {
    return new llvm::AllocaInst(type, 0, "",
                                builder_.GetInsertBlock()->getParent()->getEntryBlock().begin());
  }

  llvm::Value* call(llvm::StringRef name, llvm::Type* result, const values& arguments) {
    llvm::SmallVector<llvm::Type*> parameters;
    for (const llvm::Value* argument : arguments) parameters.push_back(argument->getType());
    const std::string symbol = name.str() + (parameters[0]->isFloatTy() ? "f" : "");
    return builder_.CreateCall(builder_.GetInsertBlock()->getModule()->getOrInsertFunction(
                                   symbol, llvm::FunctionType::get(result, parameters, false)),
                               arguments);
  }

  llvm::IRBuilder<> builder_;
  llvm::StringRef name_;
  llvm::Type* result_type_;
  values operands_;
  llvm::SmallVector<llvm::Type*, 2> part_types_;  // frexp, modf and sincos have two results
};

}  // namespace

void expand_math_intrinsics(kernel_module& kernel) {
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(*kernel.entry))) {
    const llvm::StringRef name = name_to_expand(instruction);
    if (name.empty() || instruction.getOperand(0)->getType()->getScalarSizeInBits() > 64) continue;
    instruction.replaceAllUsesWith(expander(instruction, name).expand());
    instruction.eraseFromParent();
  }
}

}  // namespace spoke
