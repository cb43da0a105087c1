#include "compiler/cpu/vector_access.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace spoke::cpu {
namespace {

std::optional<vector_access> as_vector_access(llvm::Instruction& instruction) {
  vector_access access{&instruction, nullptr, nullptr, {}, nullptr, nullptr};
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    const bool is_store = call->getIntrinsicID() == llvm::Intrinsic::masked_store;
    if (!is_store && call->getIntrinsicID() != llvm::Intrinsic::masked_load) return std::nullopt;
    const unsigned address = is_store ? 1 : 0;
    access.address = call->getArgOperand(address);
    access.alignment = call->getParamAlign(address).valueOrOne();
    access.mask = call->getArgOperand(address + 1);
  } else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) && !instruction.isVolatile()) {
    access.address = llvm::getLoadStorePointerOperand(&instruction);
    access.alignment = llvm::getLoadStoreAlignment(&instruction);
  } else {
    return std::nullopt;
  }
  if (instruction.getType()->isVoidTy()) access.stored = instruction.getOperand(0);
  access.type = llvm::dyn_cast<llvm::FixedVectorType>(access.stored ? access.stored->getType()
                                                                    : instruction.getType());
  return access.type != nullptr ? std::optional(access) : std::nullopt;
}

}  // namespace

// The operands are read afresh, since `unmask_if` may have replaced one.
llvm::Value* vector_access::has_all_lanes(llvm::IRBuilderBase& builder) const {
  llvm::Value* lanes = as_vector_access(*instruction)->mask;
  if (lanes == nullptr) return builder.getTrue();
  llvm::IntegerType* bits = builder.getIntNTy(type->getNumElements());
  return builder.CreateICmpEQ(builder.CreateBitCast(builder.CreateFreeze(lanes), bits),
                              llvm::Constant::getAllOnesValue(bits));
}

llvm::Instruction* vector_access::unmask_if(llvm::Value* condition) const {
  const vector_access now = *as_vector_access(*instruction);
  llvm::Instruction* then = nullptr;
  llvm::Instruction* otherwise = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(condition, instruction->getIterator(), &then, &otherwise);
  llvm::IRBuilder<> builder(then);
  llvm::Instruction* plain = nullptr;
  if (stored != nullptr) {
    plain = builder.CreateAlignedStore(now.stored, now.address, alignment);
  } else {
    plain = builder.CreateAlignedLoad(type, now.address, alignment);
    llvm::PHINode* either = llvm::IRBuilder<>(instruction).CreatePHI(type, 2);
    instruction->replaceAllUsesWith(either);
    either->addIncoming(plain, then->getParent());
    either->addIncoming(instruction, otherwise->getParent());
  }
  plain->setAAMetadata(instruction->getAAMetadata());
  instruction->moveBefore(otherwise->getIterator());
  return plain;
}

std::vector<vector_access> vector_accesses(llvm::Function& function) {
  std::vector<vector_access> accesses;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (const std::optional<vector_access> access = as_vector_access(instruction))
      accesses.push_back(*access);
  return accesses;
}

// Volatile keeps the optimiser from undoing it. A load from the upper half of a wider store stalls.
llvm::SmallVector<llvm::Value*> split_addresses(llvm::IRBuilderBase& builder,
                                                llvm::Value* addresses, llvm::AllocaInst& buffer) {
  const unsigned count = llvm::cast<llvm::FixedVectorType>(addresses->getType())->getNumElements();
  const unsigned per_store = std::min(count, 4U);
  llvm::Type* pointer = builder.getPtrTy();
  const auto place = [&](unsigned lane) {
    return builder.CreateConstGEP1_32(pointer, &buffer, lane);
  };
  for (unsigned lane = 0; lane < count; lane += per_store) {
    llvm::Value* part =
        builder.CreateShuffleVector(addresses, llvm::createSequentialMask(lane, per_store, 0));
    builder.CreateAlignedStore(part, place(lane), llvm::Align(per_store * 8), true);
  }
  llvm::SmallVector<llvm::Value*> lanes;
  for (unsigned lane = 0; lane < count; ++lane)
    lanes.push_back(builder.CreateLoad(pointer, place(lane), true));
  return lanes;
}

void prefetch(llvm::IRBuilderBase& builder, llvm::Value* address, bool for_writing) {
  builder.CreateIntrinsic(
      llvm::Intrinsic::prefetch, {builder.getPtrTy()},
      {address, builder.getInt32(for_writing), builder.getInt32(3), builder.getInt32(1)});
}

}  // namespace spoke::cpu
