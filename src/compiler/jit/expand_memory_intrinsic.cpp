#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/jit/common_steps.hpp"

namespace spoke {
namespace {

constexpr std::uint64_t max_unrolled_words = 16;

// The widest word that the alignments and the length allow.
llvm::Align word_of(const llvm::MemIntrinsic& call) {
  const unsigned zeros =
      llvm::computeKnownBits(call.getLength(), call.getDataLayout()).countMinTrailingZeros();
  llvm::Align word =
      std::min(llvm::Align(1U << std::min(zeros, 3U)), call.getDestAlign().valueOrOne());
  if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call))
    word = std::min(word, copy->getSourceAlign().valueOrOne());
  return word;
}

}  // namespace

void expand_memory_intrinsic(llvm::MemIntrinsic& call) {
  llvm::IRBuilder<> builder(&call);
  const llvm::Align word = word_of(call);
  llvm::IntegerType* type = builder.getIntNTy(word.value() * 8);
  llvm::Value* words = builder.CreateLShr(
      builder.CreateZExtOrTrunc(call.getLength(), builder.getInt64Ty()), llvm::Log2(word));
  const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call);
  llvm::Value* runs_backwards = llvm::isa<llvm::MemMoveInst>(call)
                                    ? builder.CreateICmpUGT(call.getRawDest(), copy->getRawSource())
                                    : nullptr;

  const auto read = [&](llvm::Value* index) -> llvm::Value* {
    if (copy != nullptr)
      return builder.CreateAlignedLoad(type,
                                       builder.CreateInBoundsGEP(type, copy->getRawSource(), index),
                                       word, call.isVolatile());
    return builder.CreateMul(
        builder.CreateZExt(llvm::cast<llvm::MemSetInst>(call).getValue(), type),
        builder.getInt(llvm::APInt::getSplat(type->getBitWidth(), {8, 1})));
  };
  const auto write = [&](llvm::Value* index, llvm::Value* value) {
    builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(type, call.getRawDest(), index),
                               word, call.isVolatile());
  };

  if (const auto* count = llvm::dyn_cast<llvm::ConstantInt>(words);
      count && count->getZExtValue() <= max_unrolled_words) {
    llvm::SmallVector<llvm::Value*> values;  // all are read first, as the two sides may overlap
    while (values.size() < count->getZExtValue())
      values.push_back(read(builder.getInt64(values.size())));
    for (const auto [index, value] : llvm::enumerate(values)) write(builder.getInt64(index), value);
  } else {
    llvm::Instruction* not_empty =
        llvm::SplitBlockAndInsertIfThen(builder.CreateIsNotNull(words), call.getIterator(), false);
    auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(words, not_empty->getIterator());
    builder.SetInsertPoint(body);
    if (runs_backwards != nullptr)
      index = builder.CreateSelect(runs_backwards,
                                   builder.CreateAdd(words, builder.CreateNot(index)), index);
    write(index, read(index));
  }
  call.eraseFromParent();
}

}  // namespace spoke
