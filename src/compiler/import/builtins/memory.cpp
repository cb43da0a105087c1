// Vector loads and stores, a group's copies, and questions about address spaces.
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <spirv/unified1/spirv.hpp>

#include "compiler/import/builtins/builtin_call.hpp"

namespace spoke::importer {
namespace {

// Where element `offset` of an array of `type` is. In the aligned forms, three lanes count as four.
std::pair<Value*, llvm::Align> locate(builtin_call& call, llvm::Type* type,
                                      unsigned offset_position, bool is_aligned) {
  const unsigned lanes = is_aligned ? llvm::PowerOf2Ceil(lanes_of(type)) : lanes_of(type);
  const unsigned element_bytes = type->getScalarSizeInBits() / 8;
  if (!llvm::isPowerOf2_32(element_bytes)) call.refuse("with a type that it does not take");
  return {
      call.CreateInBoundsGEP(llvm::ArrayType::get(type->getScalarType(), lanes),
                             call.argument(offset_position + 1), call.argument(offset_position)),
      llvm::Align(is_aligned ? element_bytes * lanes : element_bytes)};
}

Value* call_by_lanes(builtin_call& call, const llvm::Twine& name, Value* operand) {
  llvm::Function* function = call.functions.find(name);
  if (function == nullptr) call.refuse("with an unknown rounding");
  return call.by_lanes(
      operand->getType()->getWithNewType(function->getReturnType()), operand,
      [&](const values& lane, unsigned) { return call.CreateCall(function, lane); });
}

// `form` is what follows "vload" or "vstore". Halves move as integers, so that they need no fp16.
Value* load_vector(builtin_call& call, llvm::StringRef form) {
  const bool is_half = form.contains("half");
  llvm::Type* type = is_half ? call.type->getWithNewType(call.getInt16Ty()) : call.type;
  const auto [address, alignment] = locate(call, type, 0, form.starts_with("a"));
  Value* data = call.CreateAlignedLoad(type, address, alignment);
  return is_half ? call.convert(call_by_lanes(call, "load_half", data), call.type) : data;
}

Value* bits_of_halves(builtin_call& call, Value* data, llvm::StringRef rounding) {
  llvm::Type* type = data->getType();
  if (type->getScalarType()->isFloatTy())
    return call_by_lanes(call, "store_half_" + rounding, data);
  return call.CreateBitCast(
      convert_rounding(call, data, type->getWithNewType(call.getHalfTy()), rounding),
      type->getWithNewType(call.getInt16Ty()));
}

Value* store_vector(builtin_call& call, llvm::StringRef form) {
  Value* data = call.argument(0);
  if (form.contains("half")) {
    static constexpr std::array modes = {"rte", "rtz", "rtp", "rtn"};  // as SPIR-V numbers them
    const llvm::StringRef rounding = form.ends_with("_r") ? modes[call.constant(3).value_or(0) % 4]
                                     : form.contains("_rt") ? form.take_back(3)
                                                            : modes[0];
    data = bits_of_halves(call, data, rounding);
  }
  const auto [address, alignment] = locate(call, data->getType(), 1, form.starts_with("a"));
  return call.CreateAlignedStore(data, address, alignment);
}

// Only the mangled name tells what the destination points to, and in which memory.
std::pair<llvm::Type*, bool> element_and_whether_local(builtin_call& call) {
  llvm::StringRef pointee = call.mangled_parameters.split("PU3AS").second;
  const bool is_local = pointee.consume_front("3");
  if (!is_local) pointee.consume_front("1");
  unsigned lanes = 1;
  if (pointee.consume_front("Dv") && !pointee.consumeInteger(10, lanes)) pointee.consume_front("_");
  const unsigned bits =
      llvm::StringSwitch<unsigned>(pointee.take_front(pointee.starts_with("D") ? 2 : 1))
          .Cases({"a", "c", "h"}, 8)
          .Cases({"s", "t", "Dh", "DF"}, 16)
          .Cases({"i", "j", "f"}, 32)
          .Cases({"l", "m", "x", "y", "d"}, 64)
          .Default(0);
  if (bits == 0 || lanes == 0) call.refuse("with a type that it does not take");
  llvm::Type* element = call.getIntNTy(bits);
  return {lanes == 1 ? element : llvm::FixedVectorType::get(element, lanes), is_local};
}

// The members share the elements out, and waiting for the event is a barrier.
Value* copy_in_group(builtin_call& call, unsigned first, bool has_stride) {
  const auto [element, is_to_local] = element_and_whether_local(call);
  const auto size_at = [&](unsigned position) {
    return call.CreateZExtOrTrunc(call.argument(first + position), call.getInt64Ty());
  };
  Value* count = size_at(2);
  Value* stride = has_stride ? size_at(3) : call.getInt64(1);
  Value* start = local_linear_id(call);
  Value* step = local_linear_size(call);
  llvm::Instruction* end = llvm::SplitBlockAndInsertIfThen(call.CreateICmpULT(start, count),
                                                           call.original.getIterator(), false);
  llvm::BasicBlock* loop = end->getParent();
  call.SetInsertPoint(end);
  llvm::PHINode* index = call.CreatePHI(call.getInt64Ty(), 2);
  index->addIncoming(start, loop->getSinglePredecessor());
  Value* strided = call.CreateMul(index, stride);
  Value* to = call.CreateGEP(element, call.argument(first), is_to_local ? index : strided);
  Value* from = call.CreateGEP(element, call.argument(first + 1), is_to_local ? strided : index);
  call.CreateStore(call.CreateLoad(element, from), to);
  Value* next = call.CreateNUWAdd(index, step);
  index->addIncoming(next, loop);
  call.CreateCondBr(call.CreateICmpULT(next, count), loop, call.original.getParent());
  end->eraseFromParent();
  return call.argument(first + (has_stride ? 4 : 3));
}

Value* points_to(builtin_call& call, llvm::StringRef space) {
  const auto test = [&](builtin which) {
    return call_builtin(call, which, call.getInt1Ty(), call.argument(0));
  };
  if (space == "local") return test(builtin::is_local);
  Value* is_private = test(builtin::is_private);
  if (space == "private") return is_private;
  return call.CreateNot(call.CreateOr(is_private, test(builtin::is_local)));
}

Value* cast_if_in(builtin_call& call, llvm::StringRef space) {
  return call.CreateSelect(points_to(call, space), call.argument(0),
                           llvm::Constant::getNullValue(call.type));
}

Value* fence_flags(builtin_call& call, unsigned local, unsigned other) {
  return call.CreateSelect(points_to(call, "local"), call.getInt32(local), call.getInt32(other));
}

}  // namespace

Value* lower_memory_function(builtin_call& call) {
  llvm::StringRef name = call.name;
  if (name.consume_front("vload")) return load_vector(call, name);
  if (name.consume_front("vstore")) return store_vector(call, name);
  if (name == "prefetch") return call.done();
  if (name == "async_work_group_copy") return copy_in_group(call, 0, false);
  if (name == "async_work_group_strided_copy") return copy_in_group(call, 0, true);
  if (name == "GroupAsyncCopy" && scope_at(call, 0) == abi::scope::work_group)
    return copy_in_group(call, 1, true);

  if (name == "__to_global" || name == "__to_local" || name == "__to_private")
    return cast_if_in(call, name.rsplit('_').second);
  if (name.starts_with("GenericCastToPtr_")) return call.argument(0);
  if (name.starts_with("GenericCastToPtrExplicit")) {
    const std::optional<std::uint64_t> storage = call.constant(1);
    return cast_if_in(call, storage == spv::StorageClassWorkgroup  ? "local"
                            : storage == spv::StorageClassFunction ? "private"
                                                                   : "global");
  }
  constexpr unsigned local_fence = 1, global_fence = 2;  // CLK_LOCAL_MEM_FENCE and its kin
  if (name == "get_fence") return fence_flags(call, local_fence, global_fence);
  if (name == "GenericPtrMemSemantics")
    return fence_flags(call, spv::MemorySemanticsWorkgroupMemoryMask,
                       spv::MemorySemanticsCrossWorkgroupMemoryMask);
  return nullptr;
}

}  // namespace spoke::importer
