#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/widen/vector_builder.hpp"

namespace spoke::cpu {
namespace {

// A wide value in memory, where a variable can index its lanes.
class lane_buffer {
 public:
  lane_buffer(vector_builder& builder, llvm::Type* type)
      : builder_(builder), type_(type), stored_(type) {
    llvm::Function& function = *builder.GetInsertBlock()->getParent();
    // Vectors pack odd integers bit by bit.
    if (type->isIntegerTy())
      stored_ = builder.getIntNTy(function.getDataLayout().getTypeAllocSizeInBits(type));
    memory_ = create_variable(function, builder.wide_type(stored_), "lanes");
    mark_transient(*memory_);
    memory_->setAlignment(llvm::Align(64));
  }

  void store_all(llvm::Value* wide) {
    builder_.CreateAlignedStore(resize(wide, builder_.wide_type(stored_)), memory_,
                                memory_->getAlign());
  }
  llvm::Value* load_all() {
    return resize(
        builder_.CreateAlignedLoad(builder_.wide_type(stored_), memory_, memory_->getAlign()),
        builder_.wide_type(type_));
  }
  void store(llvm::Value* lane, llvm::Value* value) {
    builder_.CreateStore(resize(value, stored_), at(lane));
  }
  llvm::Value* load(llvm::Value* lane) {
    return resize(builder_.CreateLoad(stored_, at(lane)), type_);
  }

 private:
  llvm::Value* at(llvm::Value* lane) { return builder_.CreateGEP(stored_, memory_, lane); }
  llvm::Value* resize(llvm::Value* value, llvm::Type* to) {
    return value->getType() == to ? value : builder_.CreateZExtOrTrunc(value, to);
  }

  vector_builder& builder_;
  llvm::Type* type_;
  llvm::Type* stored_;
  llvm::AllocaInst* memory_;
};

llvm::Value* repeat_for_lane(vector_builder& builder, llvm::Instruction& original,
                             llvm::MutableArrayRef<std::optional<lane_buffer>> buffers,
                             llvm::Value* lane) {
  llvm::SmallVector<llvm::Value*> operands;
  for (auto [operand, buffer] : llvm::zip(original.operands(), buffers)) {
    const std::int64_t stride = builder.shapes.of(operand).stride.value_or(0);
    llvm::Value* value = buffer ? buffer->load(lane) : builder.base_of(operand);
    operands.push_back(stride == 0 ? value : builder.advance(value, lane, stride));
  }
  return builder.clone_scalar(original, operands);
}

}  // namespace

llvm::Value* run_by_lanes(vector_builder& builder, llvm::Instruction& original) {
  llvm::SmallVector<std::optional<lane_buffer>, 4> buffers(original.getNumOperands());
  for (auto [operand, buffer] : llvm::zip(original.operands(), buffers))
    if (builder.shapes.of(operand).is_varying())
      buffer.emplace(builder, operand->getType()).store_all(builder.wide_of(operand));
  std::optional<lane_buffer> results;
  if (!original.use_empty()) results.emplace(builder, original.getType());

  llvm::Value* active = builder.CreateZExt(builder.mask_bits(builder.mask), builder.getInt64Ty());
  llvm::BasicBlock* before = builder.GetInsertBlock();
  llvm::BasicBlock* after = builder.create_block("lanes.done");
  llvm::BasicBlock* loop = builder.create_block("lanes");
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  llvm::PHINode* remaining = builder.CreatePHI(active->getType(), 2, "remaining");
  llvm::Value* lane =
      builder.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, remaining, builder.getTrue());
  llvm::Value* result = repeat_for_lane(builder, original, buffers, lane);
  if (results) results->store(lane, result);
  llvm::Value* rest =
      builder.CreateAnd(remaining, builder.CreateSub(remaining, builder.getInt64(1)));
  remaining->addIncoming(active, before);
  remaining->addIncoming(rest, loop);
  builder.CreateCondBr(builder.CreateIsNotNull(rest), loop, after);
  builder.SetInsertPoint(after);
  return results ? results->load_all() : nullptr;
}

}  // namespace spoke::cpu
