#include <llvm/IR/InstIterator.h>

#include "compiler/nvptx/passes.hpp"

namespace spoke::nvptx {
namespace {

constexpr unsigned register_bits = 32;
constexpr std::uint64_t shortest_byte_loop = 128;  // the back end unrolls anything shorter

template <typename Call, typename Compute>
void compute_in_registers(Call& call, Compute compute) {
  llvm::Type* narrow = call.getType();
  if (narrow->getScalarSizeInBits() > register_bits / 2) return;
  llvm::IRBuilder<> builder(&call);
  const auto widened = [&](llvm::Value* operand) {
    return builder.CreateIntCast(operand, narrow->getWithNewBitWidth(register_bits),
                                 call.isSigned());
  };
  llvm::Value* left = widened(call.getLHS());
  llvm::Value* right = widened(call.getRHS());
  call.replaceAllUsesWith(builder.CreateTrunc(compute(builder, left, right), narrow));
  call.eraseFromParent();
}

void widen(llvm::MinMaxIntrinsic& call) {
  compute_in_registers(call, [&](llvm::IRBuilderBase& builder, auto* left, auto* right) {
    return builder.CreateBinaryIntrinsic(call.getIntrinsicID(), left, right);
  });
}

void widen(llvm::SaturatingInst& call) {
  compute_in_registers(call, [&](llvm::IRBuilderBase& builder, auto* left, auto* right) {
    const unsigned bits = call.getType()->getScalarSizeInBits();
    const auto limit = [&](llvm::Intrinsic::ID id, llvm::Value* value, std::int64_t bound) {
      return builder.CreateBinaryIntrinsic(id, value,
                                           llvm::ConstantInt::getSigned(value->getType(), bound));
    };
    const std::int64_t least = call.isSigned() ? llvm::minIntN(bits) : 0;
    const std::int64_t most = least + (std::int64_t{1} << bits) - 1;
    llvm::Value* exact = builder.CreateBinOp(call.getBinaryOp(), left, right);
    return limit(llvm::Intrinsic::smin, limit(llvm::Intrinsic::smax, exact, least), most);
  });
}

void widen_reduction(llvm::IntrinsicInst& call) {
  namespace intrinsic = llvm::Intrinsic;
  const intrinsic::ID id = call.getIntrinsicID();
  const bool is_signed = id == intrinsic::vector_reduce_smin || id == intrinsic::vector_reduce_smax;
  if ((!is_signed && id != intrinsic::vector_reduce_umin && id != intrinsic::vector_reduce_umax) ||
      call.getType()->getScalarSizeInBits() > register_bits / 2)
    return;
  llvm::IRBuilder<> builder(&call);
  llvm::Value* lanes = call.getArgOperand(0);
  lanes =
      builder.CreateIntCast(lanes, lanes->getType()->getWithNewBitWidth(register_bits), is_signed);
  call.replaceAllUsesWith(
      builder.CreateTrunc(builder.CreateUnaryIntrinsic(id, lanes), call.getType()));
  call.eraseFromParent();
}

void widen(llvm::MemIntrinsic& call) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
  if (length != nullptr && length->getZExtValue() < shortest_byte_loop) return;
  // Finding the direction of a move compares the two pointers.
  const auto* move = llvm::dyn_cast<llvm::MemMoveInst>(&call);
  if (move == nullptr || move->getSourceAddressSpace() == move->getDestAddressSpace())
    expand_memory_intrinsic(call);
}

}  // namespace

void widen_operations(kernel_module& kernel) {
  for (llvm::Function& function : *kernel.module)
    for (llvm::Instruction* instruction :
         llvm::to_vector(llvm::make_pointer_range(llvm::instructions(function)))) {
      if (auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(instruction))
        widen(*extreme);
      else if (auto* sum = llvm::dyn_cast<llvm::SaturatingInst>(instruction))
        widen(*sum);
      else if (auto* memory = llvm::dyn_cast<llvm::MemIntrinsic>(instruction))
        widen(*memory);
      else if (auto* other = llvm::dyn_cast<llvm::IntrinsicInst>(instruction))
        widen_reduction(*other);
    }
}

}  // namespace spoke::nvptx
