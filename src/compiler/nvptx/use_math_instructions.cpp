#include <numbers>

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/jit/target.hpp"
#include "compiler/nvptx/passes.hpp"

namespace spoke::nvptx {
namespace {

namespace intrinsic = llvm::Intrinsic;

// The native functions may flush denormals, which saves scaling their operands.
llvm::Value* approximate(llvm::IRBuilderBase& builder, llvm::StringRef name,
                         llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::Type* type = arguments[0]->getType();
  const auto scaled = [&](llvm::Value* value, double factor) {
    return builder.CreateFMul(value, llvm::ConstantFP::get(type, factor));
  };
  if (name == "native_exp")
    return approximate(builder, "native_exp2", {scaled(arguments[0], std::numbers::log2e)});
  if (name == "native_log")
    return scaled(approximate(builder, "native_log2", arguments), std::numbers::ln2);
  const intrinsic::ID instruction = llvm::StringSwitch<intrinsic::ID>(name)
                                        .Case("rsqrt_f32", intrinsic::nvvm_rsqrt_approx_f)
                                        .Case("rsqrt_f64", intrinsic::nvvm_rsqrt_approx_d)
                                        .Case("native_sin", intrinsic::nvvm_sin_approx_ftz_f)
                                        .Case("native_cos", intrinsic::nvvm_cos_approx_ftz_f)
                                        .Case("native_exp2", intrinsic::nvvm_ex2_approx_ftz)
                                        .Case("native_log2", intrinsic::nvvm_lg2_approx_ftz_f)
                                        .Case("native_sqrt", intrinsic::nvvm_sqrt_approx_ftz_f)
                                        .Case("native_rsqrt", intrinsic::nvvm_rsqrt_approx_ftz_f)
                                        .Case("native_divide", intrinsic::nvvm_div_approx_ftz_f)
                                        .Default(intrinsic::not_intrinsic);
  return instruction ? builder.CreateIntrinsic(type, instruction, arguments) : nullptr;
}

// libdevice subtracts in inline assembly, which gives constant operands a wrongly rounded result.
llvm::Value* positive_difference(llvm::IRBuilderBase& builder, llvm::Value* x, llvm::Value* y) {
  return builder.CreateSelect(builder.CreateFCmpOLE(x, y), llvm::ConstantFP::getZero(x->getType()),
                              builder.CreateFSub(x, y));
}

// `x > 0 ? b - sqrt(x) : 0` may have lost its branch already. An unused root is then taken of 1.
llvm::Value* operand_if_used(llvm::IRBuilderBase& builder, llvm::CallInst& root) {
  llvm::Value* operand = root.getArgOperand(0);
  llvm::Instruction* result = &root;
  while (result->hasOneUse() && result->user_back()->getParent() == root.getParent() &&
         llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator>(result->user_back()))
    result = result->user_back();
  auto* choice =
      result->hasOneUse() ? llvm::dyn_cast<llvm::SelectInst>(result->user_back()) : nullptr;
  auto* test =
      choice != nullptr ? llvm::dyn_cast<llvm::Instruction>(choice->getCondition()) : nullptr;
  if (test == nullptr || choice->getParent() != root.getParent() ||
      test->getParent() != root.getParent() || !test->comesBefore(&root))
    return operand;
  llvm::Value* one = llvm::ConstantFP::get(root.getType(), 1);
  return choice->getTrueValue() == result ? builder.CreateSelect(test, operand, one)
                                          : builder.CreateSelect(test, one, operand);
}

// LLVM takes its own root for cheap and runs it ahead of its test, but a negative operand sends the
// warp down a slow path. It leaves these forms where they are.
llvm::Value* root_in_place(llvm::IRBuilderBase& builder, llvm::CallInst& root) {
  llvm::Value* operand = root.getArgOperand(0);
  llvm::Type* type = root.getType();
  if (root.hasApproxFunc() || llvm::isa<llvm::Constant>(operand) ||
      !(type->isFloatTy() || type->isDoubleTy()))
    return nullptr;
  operand = operand_if_used(builder, root);
  if (type->isFloatTy()) return builder.CreateIntrinsic(type, intrinsic::nvvm_sqrt_rn_f, operand);
  return call_pure_assembly(builder, "sqrt.rn.f64 $0, $1;", "=d,d", operand);
}

llvm::Value* replacement_for(llvm::CallInst& call) {
  llvm::StringRef name = call.getCalledOperand()->getName();
  llvm::IRBuilder<> builder(&call);
  const llvm::SmallVector<llvm::Value*> arguments(call.args());
  if (call.getIntrinsicID() == intrinsic::sqrt) return root_in_place(builder, call);
  if (name == "fdimf" || name == "fdim")
    return positive_difference(builder, arguments[0], arguments[1]);
  return name.consume_front(math_builtin_prefix) ? approximate(builder, name, arguments) : nullptr;
}

}  // namespace

void use_math_instructions(kernel_module& kernel) {
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::instructions(*kernel.entry))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (llvm::Value* value = call ? replacement_for(*call) : nullptr) {
      call->replaceAllUsesWith(value);
      call->eraseFromParent();
    }
  }
  inline_math_builtins(kernel);
}

}  // namespace spoke::nvptx
