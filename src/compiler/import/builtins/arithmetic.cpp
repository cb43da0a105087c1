// The math, common, integer and geometric functions: calls to the library, lane by lane.
#include <llvm/ADT/StringSwitch.h>

#include "compiler/import/builtins/builtin_call.hpp"

namespace spoke::importer {
namespace {

llvm::StringRef library_name(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Case("fclamp", "clamp")
      .Case("fmax_common", "max")
      .Case("fmin_common", "min")
      .Case("BitCount", "popcount")
      .Default(name);
}

// A function that has no form for half computes in float.
llvm::Function* find(builtin_call& call, const llvm::Twine& name, const llvm::Type* type) {
  llvm::Function* exact = call.functions.find(name + "_" + library_suffix(type, call.is_unsigned));
  return exact == nullptr && type->getScalarType()->isHalfTy() ? call.functions.find(name + "_f32")
                                                               : exact;
}

Value* call_for_lane(builtin_call& call, llvm::Function& function, values operands, unsigned lane) {
  llvm::Type* element = call.type->getScalarType();
  const bool second_is_int = llvm::is_contained({"frexp", "remquo", "lgamma_r"}, call.name);
  for (auto [operand, parameter] : llvm::zip(operands, function.args()))
    operand = parameter.getType()->isPointerTy()
                  ? call.CreateConstInBoundsGEP1_32(second_is_int ? call.getInt32Ty() : element,
                                                    operand, lane)
                  : call.convert(operand, parameter.getType());
  return call.convert(call.CreateCall(&function, operands), element);
}

// The library takes the addresses of the result and of two points.
Value* call_geometric(builtin_call& call, llvm::Function& function) {
  llvm::Type* point = call.argument(0)->getType();
  if (point->getScalarType()->isHalfTy()) point = point->getWithNewType(call.getFloatTy());
  values addresses = {call.variable(point)};
  for (Value* operand : {call.argument(0), call.arguments().back()}) {
    addresses.push_back(call.variable(point));
    call.CreateStore(call.convert(operand, point), addresses.back());
  }
  call.CreateCall(&function, addresses);
  llvm::Type* result = call.type->isVectorTy() ? point : point->getScalarType();
  return call.convert(call.CreateLoad(result, addresses[0]), call.type);
}

// SPIR-V has it for more lanes than SYCL does.
Value* dot(builtin_call& call) {
  Value* sum = nullptr;
  call.by_lanes(call.argument(0)->getType(), {call.argument(0), call.argument(1)},
                [&](const values& lane, unsigned) {
                  return sum = sum == nullptr
                                   ? call.CreateFMul(lane[0], lane[1])
                                   : call.CreateIntrinsic(llvm::Intrinsic::fmuladd, {call.type},
                                                          {lane[0], lane[1], sum});
                });
  return sum;
}

}  // namespace

Value* lower_arithmetic(builtin_call& call) {
  if (call.original.arg_empty() || call.type->isVoidTy()) return nullptr;
  const llvm::StringRef name = library_name(call.name);
  llvm::Type* type = call.argument(0)->getType();
  if (name == "nan" && call.type->isFPOrFPVectorTy()) return llvm::ConstantFP::getQNaN(call.type);
  if (name.equals_insensitive("dot") && type->isFPOrFPVectorTy()) return dot(call);
  if (llvm::Function* function = find(call, name + llvm::Twine(lanes_of(type)) + "d", type))
    return call_geometric(call, *function);

  llvm::Function* function = find(call, name, type);
  if (function == nullptr || function->arg_size() != call.original.arg_size()) return nullptr;
  return call.by_lanes(call.type, call.arguments(), [&](const values& operands, unsigned lane) {
    return call_for_lane(call, *function, operands, lane);
  });
}

}  // namespace spoke::importer
