#include <array>
#include <cmath>

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/ir/math_functions.hpp"
#include "compiler/jit/target.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"

namespace spoke::spirv {
namespace {

using enum OpenCLLIB::Entrypoints;
using llvm::Value;

struct named_function {
  llvm::StringRef name;
  OpenCLLIB::Entrypoints function;
};

// clang-format off
constexpr auto library_functions = std::to_array<named_function>({
    {"acos", Acos}, {"acosh", Acosh}, {"asin", Asin}, {"asinh", Asinh}, {"atan", Atan},
    {"atan2", Atan2}, {"atanh", Atanh}, {"cbrt", Cbrt}, {"cos", Cos}, {"cosh", Cosh}, {"erf", Erf},
    {"erfc", Erfc}, {"exp", Exp}, {"exp10", Exp10}, {"exp2", Exp2}, {"expm1", Expm1},
    {"fdim", Fdim}, {"fmod", Fmod}, {"frexp", Frexp}, {"hypot", Hypot}, {"ilogb", Ilogb},
    {"ldexp", Ldexp}, {"lgamma", Lgamma}, {"log", Log}, {"log10", Log10}, {"log1p", Log1p},
    {"log2", Log2}, {"logb", Logb}, {"modf", Modf}, {"nextafter", Nextafter}, {"pow", Pow},
    {"remainder", Remainder}, {"remquo", Remquo}, {"scalbn", Ldexp}, {"sin", Sin},
    {"sincos", Sincos}, {"sinh", Sinh}, {"tan", Tan}, {"tanh", Tanh}, {"tgamma", Tgamma}});

constexpr auto intrinsics = std::to_array<named_function>({
    {"ceil", Ceil}, {"copysign", Copysign}, {"fabs", Fabs}, {"floor", Floor}, {"fma", Fma},
    {"fmuladd", Mad}, {"maxnum", Fmax}, {"maximumnum", Fmax}, {"minnum", Fmin},
    {"minimumnum", Fmin}, {"nearbyint", Rint}, {"rint", Rint}, {"roundeven", Rint},
    {"round", Round}, {"sqrt", Sqrt}, {"trunc", Trunc}, {"smax", SMax}, {"smin", SMin},
    {"umax", UMax}, {"umin", UMin}, {"ctlz", Clz}, {"cttz", Ctz}, {"ctpop", Popcount}});

constexpr auto builtins = std::to_array<named_function>({
    {"rsqrt_f32", Rsqrt}, {"rsqrt_f64", Rsqrt}, {"native_sin", Native_sin},
    {"native_cos", Native_cos}, {"native_exp", Native_exp}, {"native_exp2", Native_exp2},
    {"native_log", Native_log}, {"native_log2", Native_log2}, {"native_sqrt", Native_sqrt},
    {"native_rsqrt", Native_rsqrt}, {"native_divide", Native_divide}});
// clang-format on

std::optional<OpenCLLIB::Entrypoints> look_up(llvm::ArrayRef<named_function> table,
                                              llvm::StringRef name) {
  const auto* found = std::ranges::find(table, name, &named_function::name);
  return found == table.end() ? std::nullopt : std::optional(found->function);
}

// The last argument takes a second result. Drivers have these functions for private memory.
Value* call_with_output(llvm::IRBuilderBase& builder, OpenCLLIB::Entrypoints function,
                        llvm::SmallVector<Value*> arguments) {
  Value* second = arguments.pop_back_val();
  Value* first = function == Sincos ? arguments.pop_back_val() : nullptr;
  llvm::Type* real = arguments[0]->getType();
  llvm::Type* type = function == Frexp || function == Remquo ? builder.getInt32Ty() : real;
  arguments.push_back(add_private_variable(builder, type, private_space));
  llvm::CallInst* result = call_opencl(builder, function, real, arguments);
  result->addParamAttr(arguments.size() - 1,
                       llvm::Attribute::getWithByRefType(builder.getContext(), type));
  if (first != nullptr) builder.CreateStore(result, first);
  builder.CreateStore(builder.CreateLoad(type, arguments.back()), second);
  return result;
}

// OpenCL lets a driver choose what a NaN gives. Host code expects the C library's choice.
Value* call_ilogb(llvm::IRBuilderBase& builder, Value* x) {
  Value* exponent = call_opencl(builder, Ilogb, builder.getInt32Ty(), {x});
  return builder.CreateSelect(builder.CreateFCmpUNO(x, x), builder.getInt32(FP_ILOGBNAN), exponent);
}

// PoCL loses the sign of a result that underflows. It is negative where floor(x) is odd.
Value* call_tgamma(llvm::IRBuilderBase& builder, Value* x) {
  llvm::Type* real = x->getType();
  Value* gamma = call_opencl(builder, Tgamma, real, {x});
  Value* half = builder.CreateFMul(x, llvm::ConstantFP::get(real, 0.5));
  Value* fraction = builder.CreateFSub(half, call_opencl(builder, Floor, real, {half}));
  Value* sign = builder.CreateFSub(llvm::ConstantFP::get(real, 0.5), fraction);
  Value* is_zero = builder.CreateFCmpOEQ(gamma, llvm::ConstantFP::getZero(real));
  return builder.CreateSelect(is_zero, call_opencl(builder, Copysign, real, {gamma, sign}), gamma);
}

// Null if the call is not to math.
Value* lower(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  llvm::StringRef name = call.getCalledOperand()->getName();
  llvm::SmallVector<Value*> arguments(call.args());
  std::optional<OpenCLLIB::Entrypoints> function;
  if (const std::optional<math_function> math = find_math_function(name))
    function = look_up(library_functions, math->name);
  else if (name.consume_front("llvm."))
    function = look_up(intrinsics, name.split('.').first);
  if (!function) return nullptr;
  if (function == Ilogb) return call_ilogb(builder, arguments[0]);
  if (function == Tgamma) return call_tgamma(builder, arguments[0]);
  if (function == Clz || function == Ctz) arguments.pop_back();
  if (arguments.back()->getType()->isPointerTy())
    return call_with_output(builder, *function, arguments);
  return call_opencl(builder, *function, call.getType(), arguments);
}

}  // namespace

void use_native_math(kernel_module& kernel) {
  for (llvm::Instruction* instruction : instructions_of(*kernel.entry)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
    if (call == nullptr) continue;
    llvm::StringRef name = call->getCalledOperand()->getName();
    std::optional<OpenCLLIB::Entrypoints> function;
    if (name.consume_front(math_builtin_prefix)) function = look_up(builtins, name);
    // The expansion that other targets use needs double.
    if (call->getIntrinsicID() == llvm::Intrinsic::powi && call->getType()->isFloatTy() &&
        !llvm::isa<llvm::Constant>(call->getArgOperand(1)))
      function = Pown;
    if (!function) continue;
    llvm::IRBuilder<> builder(call);
    replace(*call, call_opencl(builder, *function, call->getType(),
                               llvm::SmallVector<Value*>(call->args())));
  }
  inline_math_builtins(kernel);
}

void lower_math(kernel_module& kernel) {
  for (llvm::Instruction* instruction : instructions_of(*kernel.entry))
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(instruction))
      if (Value* value = lower(*call)) replace(*call, value);
}

}  // namespace spoke::spirv
