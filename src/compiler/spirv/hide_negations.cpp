#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"
#include "support/spirv_entry.hpp"

namespace spoke::spirv {

void hide_negations(kernel_module& kernel) {
  const llvm::SmallVector<llvm::Instruction*> all = instructions_of(*kernel.entry);
  const auto is_collective = [](const llvm::Instruction* instruction) {
    const std::optional<spirv_call> call = spirv_call_of(*instruction);
    return call && call->kind == call_kind::op;
  };
  if (llvm::none_of(all, is_collective)) return;

  llvm::Value* always = nullptr;  // since no launch is empty
  for (llvm::Instruction* negation : all) {
    if (negation->getOpcode() != llvm::Instruction::FNeg) continue;
    llvm::BasicBlock& start = kernel.entry->getEntryBlock();
    llvm::IRBuilder<> builder(&start, start.getFirstNonPHIOrDbgOrAlloca());
    if (always == nullptr)
      always = builder.CreateIsNotNull(
          load_from_frame(builder, builder.getInt64Ty(), offsetof(spirv_frame, global_size)));
    builder.SetInsertPoint(negation);
    const unsigned width = negation->getType()->getScalarSizeInBits();
    llvm::Value* bits = builder.CreateBitCast(negation->getOperand(0), builder.getIntNTy(width));
    llvm::Value* sign = builder.CreateShl(builder.CreateZExt(always, bits->getType()), width - 1);
    replace(*negation, builder.CreateBitCast(builder.CreateXor(bits, sign), negation->getType()));
  }
}

}  // namespace spoke::spirv
