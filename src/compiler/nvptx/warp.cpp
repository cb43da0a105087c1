#include "compiler/nvptx/warp.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/nvptx/passes.hpp"
#include "support/ptx_entry.hpp"

namespace spoke::nvptx {
namespace {

namespace intrinsic = llvm::Intrinsic;

intrinsic::ID redux_for(abi::operation operation) {
  switch (operation) {
    using enum abi::operation;
    case add:
      return intrinsic::nvvm_redux_sync_add;
    case min:
      return intrinsic::nvvm_redux_sync_min;
    case max:
      return intrinsic::nvvm_redux_sync_max;
    case unsigned_min:
      return intrinsic::nvvm_redux_sync_umin;
    case unsigned_max:
      return intrinsic::nvvm_redux_sync_umax;
    case bit_and:
      return intrinsic::nvvm_redux_sync_and;
    case bit_or:
      return intrinsic::nvvm_redux_sync_or;
    case bit_xor:
      return intrinsic::nvvm_redux_sync_xor;
    default:
      return intrinsic::not_intrinsic;
  }
}

llvm::Value* ask_group_size(llvm::IRBuilderBase& builder) {
  llvm::Value* size = builder.getInt64(1);
  for (unsigned axis = 0; axis < 3; ++axis)
    size = builder.CreateNUWMul(size, call_builtin(builder, builtin::local_size,
                                                   builder.getInt64Ty(), {builder.getInt32(axis)}));
  return builder.CreateTrunc(size, builder.getInt32Ty());
}

}  // namespace

warp::warp(llvm::IRBuilderBase& builder, const kernel_module& kernel)
    : builder_(builder), has_redux_(capability_of(kernel) >= 80) {
  const auto& local = kernel.request.variant.local_size;
  const std::uint32_t known_size = local[0] * local[1] * local[2];
  llvm::Value* group_size = known_size ? builder.getInt32(known_size) : ask_group_size(builder);
  llvm::Value* whole = builder.getInt32(ptx_warp_size);

  is_always_whole_ = known_size != 0 && known_size % ptx_warp_size == 0;
  index_ = call_builtin(builder, builtin::sub_group_id, builder.getInt32Ty());
  lane_ = call_builtin(builder, builtin::sub_group_local_id, builder.getInt32Ty());
  warps_in_group_ =
      builder.CreateUDiv(builder.CreateAdd(group_size, builder.getInt32(ptx_warp_size - 1)), whole);
  members_ = is_always_whole_
                 ? whole
                 : builder.CreateBinaryIntrinsic(
                       intrinsic::umin, whole,
                       builder.CreateSub(group_size, builder.CreateMul(index_, whole)));
  mask_ = builder.CreateLShr(builder.getInt32(~0U), builder.CreateSub(whole, members_));
}

void warp::synchronize() { builder_.CreateIntrinsic(intrinsic::nvvm_bar_warp_sync, {mask_}); }

llvm::Value* warp::ballot(llvm::Value* predicate) {
  return builder_.CreateIntrinsic(intrinsic::nvvm_vote_ballot_sync, {mask_, predicate});
}

llvm::Value* warp::shuffle(intrinsic::ID mode, llvm::Value* value, llvm::Value* operand) {
  llvm::Value* limit =
      builder_.getInt32(mode == intrinsic::nvvm_shfl_sync_up_i32 ? 0 : ptx_warp_size - 1);
  const unsigned bits = value->getType()->getScalarSizeInBits();
  llvm::Value* integer = builder_.CreateBitCast(value, builder_.getIntNTy(bits));
  const auto shuffle_word = [&](llvm::Value* low_bits) {
    llvm::Value* word = builder_.CreateTrunc(low_bits, builder_.getInt32Ty());
    return builder_.CreateZExt(builder_.CreateIntrinsic(mode, {mask_, word, operand, limit}),
                               integer->getType());
  };
  llvm::Value* result = shuffle_word(integer);
  if (bits == 64)
    result = builder_.CreateOr(
        result, builder_.CreateShl(shuffle_word(builder_.CreateLShr(integer, 32)), 32));
  return builder_.CreateBitCast(result, value->getType());
}

llvm::Value* warp::select(llvm::Value* value, llvm::Value* source_lane) {
  return shuffle(intrinsic::nvvm_shfl_sync_idx_i32, value, source_lane);
}

llvm::Value* warp::reduce(abi::operation operation, llvm::Value* value) {
  if (has_redux_ && value->getType()->isIntegerTy(32) && redux_for(operation))
    return builder_.CreateIntrinsic(redux_for(operation), {value, mask_});

  for (unsigned distance = ptx_warp_size / 2; distance != 0; distance /= 2) {
    llvm::Value* step = builder_.getInt32(distance);
    llvm::Value* other = shuffle(intrinsic::nvvm_shfl_sync_bfly_i32, value, step);
    llvm::Value* both = combine(builder_, operation, value, other);
    value =
        is_always_whole_
            ? both
            : builder_.CreateSelect(
                  builder_.CreateICmpULT(builder_.CreateXor(lane_, step), members_), both, value);
  }
  // In a partial warp, only lane 0 is sure to have met every value.
  return is_always_whole_ ? value : select(value, builder_.getInt32(0));
}

llvm::Value* warp::inclusive_scan(abi::operation operation, llvm::Value* value) {
  for (unsigned distance = 1; distance < ptx_warp_size; distance *= 2) {
    llvm::Value* step = builder_.getInt32(distance);
    llvm::Value* earlier = shuffle(intrinsic::nvvm_shfl_sync_up_i32, value, step);
    llvm::Value* both = combine(builder_, operation, earlier, value);
    value = builder_.CreateSelect(builder_.CreateICmpUGE(lane_, step), both, value);
  }
  return value;
}

llvm::Value* warp::shift_right(llvm::Value* value, llvm::Value* first) {
  llvm::Value* earlier = shuffle(intrinsic::nvvm_shfl_sync_up_i32, value, builder_.getInt32(1));
  return builder_.CreateSelect(builder_.CreateIsNull(lane_), first, earlier);
}

}  // namespace spoke::nvptx
