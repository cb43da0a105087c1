// Intrinsics and math functions.
#include <llvm/Analysis/VectorUtils.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/link.hpp"
#include "compiler/cpu/widen/vector_builder.hpp"
#include "compiler/ir/math_functions.hpp"

namespace spoke::cpu {
namespace {

// The library's float versions of these miss SYCL's precision on some processors.
bool needs_double(const math_function& math) {
  return math.name == "cbrt" || math.name == "exp10" || math.name == "log";
}

// Names follow the x86-64 vector function ABI: _ZGV, the register kind, N, the lanes, a v for
// each argument.
widened call_vector_math(vector_builder& builder, llvm::CallInst& original) {
  const std::optional<math_function> math = math_function_of(original);
  if (!math || !math->is_pure) return std::nullopt;
  llvm::Type* type = needs_double(*math) ? builder.getDoubleTy() : original.getType();
  const unsigned bits = type->getScalarSizeInBits();
  const unsigned register_bits = std::min(native_width(builder.target) * 32, builder.width * bits);
  const unsigned lanes = register_bits / bits;
  const char* kind = register_bits == 512 ? "e" : register_bits == 256 ? "d" : "b";
  const std::string symbol =
      (llvm::Twine("_ZGV") + kind + "N" + llvm::Twine(lanes) +
       std::string(original.arg_size(), 'v') + "_" + math->name + (bits == 32 ? "f" : ""))
          .str();
  if (!has_vector_math_function(symbol)) return std::nullopt;

  llvm::Type* vector = llvm::FixedVectorType::get(type, lanes);
  llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol, llvm::FunctionType::get(
                  vector, llvm::SmallVector<llvm::Type*>(original.arg_size(), vector), false));
  auto* declaration = llvm::cast<llvm::Function>(callee.getCallee());
  declaration->setDoesNotAccessMemory();
  declaration->setDoesNotThrow();
  declaration->setWillReturn();
  declaration->addFnAttr(llvm::Attribute::NonLazyBind);

  // Stray values in idle lanes would take the library's slow path.
  llvm::SmallVector<llvm::Value*> arguments;
  for (llvm::Value* argument : original.args())
    arguments.push_back(builder.CreateSelect(
        builder.mask, builder.CreateFPExt(builder.wide_of(argument), builder.wide_type(type)),
        llvm::ConstantFP::get(builder.wide_type(type), 1.0)));
  llvm::Value* result = builder.by_registers(
      lanes, arguments,
      [&](llvm::ArrayRef<llvm::Value*> parts) { return builder.CreateCall(callee, parts); });
  return builder.CreateFPTrunc(result, builder.wide_type(original.getType()));
}

widened call_vector_intrinsic(vector_builder& builder, llvm::CallInst& original) {
  const llvm::Intrinsic::ID id = original.getIntrinsicID();
  llvm::Type* type = builder.wide_type(original.getType());
  if (!llvm::isTriviallyVectorizable(id) || !type->isVectorTy()) return std::nullopt;
  llvm::SmallVector<llvm::Value*> arguments;
  for (const llvm::Use& argument : original.args()) {
    const bool stays_scalar =
        llvm::isVectorIntrinsicWithScalarOpAtArg(id, argument.getOperandNo(), nullptr);
    if (stays_scalar && !builder.shapes.of(argument).is_uniform()) return std::nullopt;
    arguments.push_back(stays_scalar ? builder.base_of(argument) : builder.wide_of(argument));
  }
  llvm::CallInst* call = builder.CreateIntrinsic(type, id, arguments);
  call->copyIRFlags(&original);
  return call;
}

}  // namespace

widened widen_call(vector_builder& builder, llvm::CallInst& original) {
  if (original.getType()->isVoidTy()) return std::nullopt;
  if (const widened result = call_vector_math(builder, original)) return result;
  return call_vector_intrinsic(builder, original);
}

}  // namespace spoke::cpu
