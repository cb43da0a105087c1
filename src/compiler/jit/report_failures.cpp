#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/builtins.hpp"
#include "compiler/jit/common_steps.hpp"
#include "compiler/jit/target.hpp"
#include "support/ptx_entry.hpp"

namespace spoke {
namespace {

using log = ptx_failure_log;

llvm::BasicBlock* add_block(llvm::IRBuilderBase& builder, llvm::StringRef name) {
  return llvm::BasicBlock::Create(builder.getContext(), name,
                                  builder.GetInsertBlock()->getParent());
}

void go_on_if(llvm::IRBuilderBase& builder, llvm::Value* condition, llvm::StringRef name,
              llvm::BasicBlock* otherwise) {
  llvm::BasicBlock* next = add_block(builder, name);
  builder.CreateCondBr(condition, next, otherwise);
  builder.SetInsertPoint(next);
}

// The last byte of the destination is never written, and stays zero. Volatile reads keep LLVM from
// unrolling the loop over a constant text.
void copy_text(llvm::IRBuilderBase& builder, llvm::Value* to, llvm::Value* from) {
  llvm::BasicBlock* before = builder.GetInsertBlock();
  llvm::BasicBlock* loop = add_block(builder, "copy_text");
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  llvm::PHINode* index = builder.CreatePHI(builder.getInt64Ty(), 2);
  llvm::Value* letter =
      builder.CreateLoad(builder.getInt8Ty(), builder.CreatePtrAdd(from, index), true);
  builder.CreateStore(letter, builder.CreatePtrAdd(to, index));
  llvm::Value* next = builder.CreateAdd(index, builder.getInt64(1));
  index->addIncoming(builder.getInt64(0), before);
  index->addIncoming(next, loop);
  llvm::Value* is_full = builder.CreateICmpEQ(next, builder.getInt64(log::text_bytes - 1));
  go_on_if(builder, builder.CreateOr(builder.CreateIsNull(letter), is_full), "copied", loop);
}

bool is_failure(const llvm::Instruction& instruction) {
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return llvm::is_contained(
        {llvm::Intrinsic::trap, llvm::Intrinsic::debugtrap, llvm::Intrinsic::ubsantrap},
        call->getIntrinsicID());
  return builtin_of(instruction) == builtin::fail;
}

}  // namespace

void report_failure(llvm::IRBuilderBase& builder, llvm::StringRef kernel_name, llvm::Value* message,
                    const failure_fields& frame) {
  llvm::BasicBlock* end = add_block(builder, "reported");
  const auto field = [&](llvm::Value* object, std::size_t offset) {
    return builder.CreatePtrAdd(object, builder.getInt64(offset));
  };

  llvm::Value* number = frame.launch_number;
  llvm::Value* last =
      builder.CreateAtomicRMW(llvm::AtomicRMWInst::Xchg, frame.last_failure, number, std::nullopt,
                              llvm::AtomicOrdering::Monotonic,
                              builder.getContext().getOrInsertSyncScopeID(device_sync_scope));
  go_on_if(builder, builder.CreateICmpNE(last, number), "first_failure", end);

  llvm::Value* failures = frame.failures;
  llvm::Value* written_address = field(failures, offsetof(log, written));
  llvm::Value* written = builder.CreateLoad(builder.getInt32Ty(), written_address, true);
  llvm::Value* taken =
      builder.CreateLoad(builder.getInt32Ty(), field(failures, offsetof(log, taken)), true);
  llvm::Value* capacity = builder.getInt32(log::capacity);
  go_on_if(builder, builder.CreateICmpULT(builder.CreateSub(written, taken), capacity), "append",
           end);

  llvm::Value* entry = builder.CreateGEP(
      llvm::ArrayType::get(builder.getInt8Ty(), sizeof(log::entry)),
      field(failures, offsetof(log, entries)), builder.CreateURem(written, capacity));
  copy_text(builder, field(entry, offsetof(log::entry, kernel)),
            builder.CreateGlobalString(kernel_name, "kernel_name"));
  copy_text(builder, field(entry, offsetof(log::entry, message)), message);
  builder.CreateStore(builder.CreateAdd(written, builder.getInt32(1)), written_address)
      ->setAtomic(llvm::AtomicOrdering::Release);
  builder.CreateBr(end);

  builder.SetInsertPoint(end);
}

llvm::PHINode* gather_failures(kernel_module& kernel) {
  llvm::SmallVector<llvm::CallInst*> failures;
  for (llvm::BasicBlock& block : *kernel.entry)
    if (const auto found = llvm::find_if(block, is_failure); found != block.end())
      failures.push_back(llvm::cast<llvm::CallInst>(found));
  if (failures.empty()) return nullptr;
  kernel.properties.may_fail = 1;

  llvm::IRBuilder<> builder(
      llvm::BasicBlock::Create(kernel.entry->getContext(), "failed", kernel.entry));
  llvm::PHINode* message = builder.CreatePHI(builder.getPtrTy(), failures.size(), "message");
  for (llvm::CallInst* call : failures) {
    llvm::BasicBlock* block = call->getParent();
    message->addIncoming(llvm::isa<llvm::IntrinsicInst>(call)
                             ? builder.CreateGlobalString("it reached a trap", "trap_message")
                             : call->getArgOperand(0),
                         block);
    llvm::changeToUnreachable(call);
    block->getTerminator()->eraseFromParent();
    llvm::BranchInst::Create(message->getParent(), block);
  }
  return message;
}

}  // namespace spoke
