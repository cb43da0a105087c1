// What lanes do together: sub-group collectives, and atomics that all aim at one address.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/widen/vector_builder.hpp"
#include "compiler/ir/builtins.hpp"

namespace spoke::cpu {
namespace {

llvm::Value* active_or_identity(vector_builder& builder, abi::operation operation,
                                llvm::Value* original) {
  llvm::Value* values = builder.wide_of(original);
  return builder.CreateSelect(builder.mask, values, identity_of(operation, values->getType()));
}

llvm::Value* reduce(vector_builder& builder, abi::operation operation, llvm::Value* original) {
  llvm::Value* values = active_or_identity(builder, operation, original);
  for (unsigned half = builder.width / 2; half != 0; half /= 2)
    values = combine(builder, operation, builder.slice(values, 0, half),
                     builder.slice(values, half, half));
  return builder.CreateExtractElement(values, std::uint64_t{0});
}

llvm::Value* scan(vector_builder& builder, abi::operation operation, llvm::Value* original,
                  bool is_inclusive) {
  llvm::Value* values = active_or_identity(builder, operation, original);
  const auto from_below = [&](unsigned distance) {
    return builder.CreateShuffleVector(
        identity_of(operation, values->getType()), values,
        llvm::createSequentialMask(builder.width - distance, builder.width, 0));
  };
  for (unsigned distance = 1; distance < builder.width; distance *= 2)
    values = combine(builder, operation, from_below(distance), values);
  return is_inclusive ? values : from_below(1);
}

llvm::Value* read_lane(vector_builder& builder, llvm::Value* original, llvm::Value* lane) {
  return builder.CreateExtractElement(builder.CreateFreeze(builder.wide_of(original)),
                                      builder.CreateAnd(lane, builder.width - 1));
}

// LLVM's IR has no shuffle by a variable, so this names x86's. With constants it folds to one.
llvm::Value* permute_words(vector_builder& builder, llvm::Value* words, llvm::Value* sources) {
  const unsigned lanes = std::min(builder.width, native_width(builder.target));
  const auto permute_register = [&](llvm::Value* table, llvm::Value* indices) -> llvm::Value* {
    if (lanes == 16)
      return builder.CreateIntrinsic(llvm::Intrinsic::x86_avx512_permvar_si_512, {table, indices});
    if (lanes == 8)
      return builder.CreateIntrinsic(llvm::Intrinsic::x86_avx2_permd, {table, indices});
    llvm::Value* result = table;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      llvm::Value* index =
          builder.CreateAnd(builder.CreateExtractElement(indices, lane), lanes - 1);
      result =
          builder.CreateInsertElement(result, builder.CreateExtractElement(table, index), lane);
    }
    return result;
  };
  return builder.by_registers(lanes, {sources}, [&](llvm::ArrayRef<llvm::Value*> operands) {
    llvm::Value* indices = operands[0];
    llvm::Value* part = permute_register(builder.slice(words, 0, lanes), indices);
    for (unsigned table = lanes; table < builder.width; table += lanes)
      part = builder.CreateSelect(
          builder.CreateICmpUGE(indices, llvm::ConstantInt::get(indices->getType(), table)),
          permute_register(builder.slice(words, table, lanes), indices), part);
    return part;
  });
}

llvm::Value* shuffle(vector_builder& builder, llvm::Value* original, llvm::Value* source) {
  if (builder.shapes.of(source).is_uniform())
    return read_lane(builder, original, builder.base_of(source));
  llvm::Value* values = builder.CreateFreeze(builder.wide_of(original));
  llvm::Value* sources =
      builder.CreateAnd(builder.CreateFreeze(builder.wide_of(source)), builder.width - 1);
  if (values->getType() == sources->getType()) return permute_words(builder, values, sources);
  const auto permute_half = [&](std::uint64_t shift) {
    llvm::Value* words = builder.CreateTrunc(builder.CreateLShr(values, shift), sources->getType());
    return builder.CreateShl(
        builder.CreateZExt(permute_words(builder, words, sources), values->getType()), shift);
  };
  return builder.CreateOr(permute_half(0), permute_half(32));
}

}  // namespace

std::optional<abi::operation> combining_operation(const llvm::AtomicRMWInst& atomic) {
  using update = llvm::AtomicRMWInst;
  switch (atomic.getOperation()) {
    case update::Add:
      return abi::operation::add;
    case update::Min:
      return abi::operation::min;
    case update::Max:
      return abi::operation::max;
    case update::UMin:
      return abi::operation::unsigned_min;
    case update::UMax:
      return abi::operation::unsigned_max;
    case update::And:
      return abi::operation::bit_and;
    case update::Or:
      return abi::operation::bit_or;
    case update::Xor:
      return abi::operation::bit_xor;
    // Rounding would show in the values that the lanes got back.
    case update::FAdd:
      return atomic.use_empty() ? std::optional(abi::operation::add) : std::nullopt;
    default:
      return std::nullopt;
  }
}

widened widen_collective(vector_builder& builder, llvm::CallInst& original) {
  const auto argument = [&](unsigned index) { return original.getArgOperand(index); };
  switch (const builtin which = builtin_of(original).value_or(builtin::fail)) {
    case builtin::barrier:
      if (scope_of(original) != abi::scope::work_group) return nullptr;
      return builder.Insert(original.clone());
    case builtin::shuffle:
      return shuffle(builder, argument(0), argument(1));
    case builtin::ballot:
      return builder.CreateZExt(
          builder.mask_bits(builder.CreateLogicalAnd(builder.mask, builder.wide_of(argument(0)))),
          builder.getInt64Ty());
    case builtin::broadcast:
      // All members name the same source, though that may not be provable.
      return read_lane(builder, argument(1),
                       builder.shapes.of(argument(2)).is_uniform()
                           ? builder.base_of(argument(2))
                           : reduce(builder, abi::operation::bit_or, argument(2)));
    case builtin::reduce:
      return reduce(builder, operation_of(original), argument(1));
    case builtin::inclusive_scan:
    case builtin::exclusive_scan:
      return scan(builder, operation_of(original), argument(1), which == builtin::inclusive_scan);
    default:
      return std::nullopt;
  }
}

widened widen_atomic(vector_builder& builder, llvm::AtomicRMWInst& original) {
  const std::optional<abi::operation> operation = combining_operation(original);
  if (!operation || !builder.shapes.of(original.getPointerOperand()).is_uniform())
    return std::nullopt;
  llvm::Value* earlier_lanes = scan(builder, *operation, original.getValOperand(), false);
  llvm::Value* total = reduce(builder, *operation, original.getValOperand());
  llvm::Instruction* update =
      builder.clone_scalar(original, {builder.base_of(original.getPointerOperand()), total});
  return combine(builder, *operation, builder.splat(update), earlier_lanes);
}

}  // namespace spoke::cpu
