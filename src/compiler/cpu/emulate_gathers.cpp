#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/cpu/vector_access.hpp"

namespace spoke::cpu {
namespace {

// Bounds the code's growth. The gathers that run most often come first.
constexpr unsigned max_emulated_lanes = 768;
constexpr unsigned block_bits = 128;

// Intel's from Skylake to Rocket Lake have been slowed by the microcode against Downfall.
bool gathers_quickly(llvm::StringRef processor) {
  constexpr auto slow =
      std::to_array<llvm::StringRef>({"haswell", "skylake", "cascadelake", "cooperlake", "icelake",
                                      "tigerlake", "rocketlake", "znver", "bdver"});
  return llvm::none_of(slow, [&](llvm::StringRef name) { return processor.starts_with(name); });
}

// Idle lanes read the buffer itself.
void emulate(llvm::IntrinsicInst& gather, llvm::AllocaInst& buffer) {
  llvm::IRBuilder<> builder(&gather);
  const auto* type = llvm::cast<llvm::FixedVectorType>(gather.getType());
  llvm::Type* element = type->getElementType();
  const unsigned lanes = type->getNumElements();
  llvm::Value* mask = gather.getArgOperand(1);
  llvm::Value* safe = builder.CreateSelect(mask, gather.getArgOperand(0),
                                           builder.CreateVectorSplat(lanes, &buffer));
  const llvm::SmallVector<llvm::Value*> addresses = split_addresses(builder, safe, buffer);

  const unsigned block_lanes =
      std::min<unsigned>(lanes, block_bits / gather.getDataLayout().getTypeSizeInBits(element));
  llvm::SmallVector<llvm::Value*> blocks(
      lanes / block_lanes,
      llvm::PoisonValue::get(llvm::FixedVectorType::get(element, block_lanes)));
  for (const auto [lane, address] : llvm::enumerate(addresses)) {
    llvm::Value*& block = blocks[lane / block_lanes];
    block = builder.CreateInsertElement(
        block, builder.CreateAlignedLoad(element, address, gather.getParamAlign(0).valueOrOne()),
        lane % block_lanes);
  }
  llvm::Value* result = blocks.size() == 1 ? blocks[0] : llvm::concatenateVectors(builder, blocks);
  if (!llvm::isa<llvm::UndefValue>(gather.getArgOperand(2)))
    result = builder.CreateSelect(mask, result, gather.getArgOperand(2));
  gather.replaceAllUsesWith(result);
  gather.eraseFromParent();
}

}  // namespace

void emulate_gathers(kernel_module& kernel) {
  llvm::Function& entry = *kernel.entry;
  if (gathers_quickly(entry.getFnAttribute("tune-cpu").getValueAsString())) return;
  const auto lanes_of = [](const llvm::IntrinsicInst* gather) {
    return llvm::cast<llvm::FixedVectorType>(gather->getType())->getNumElements();
  };
  llvm::SmallVector<llvm::IntrinsicInst*> gathers;
  for (llvm::Instruction& instruction : llvm::instructions(entry))
    if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::masked_gather &&
        llvm::isPowerOf2_32(lanes_of(call)))
      gathers.push_back(call);
  if (gathers.empty()) return;

  const llvm::DominatorTree dominators(entry);
  const llvm::LoopInfo loops(dominators);
  const llvm::BranchProbabilityInfo odds(entry, loops);
  const llvm::BlockFrequencyInfo frequencies(entry, odds, loops);
  std::ranges::sort(gathers, std::greater(), [&](const llvm::IntrinsicInst* gather) {
    return frequencies.getBlockFreq(gather->getParent()).getFrequency();
  });
  llvm::AllocaInst* buffer = create_variable(
      entry, llvm::ArrayType::get(llvm::PointerType::getUnqual(entry.getContext()),
                                  lanes_of(std::ranges::max(gathers, {}, lanes_of))));
  buffer->setAlignment(llvm::Align(64));
  unsigned lanes = 0;
  for (llvm::IntrinsicInst* gather : gathers) {
    lanes += lanes_of(gather);
    if (lanes > max_emulated_lanes) return;
    emulate(*gather, *buffer);
  }
}

}  // namespace spoke::cpu
