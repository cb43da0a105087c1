#include <llvm/IR/IRBuilder.h>
#include <sycl/abi/group_builtins.hpp>

#include "compiler/ir/group_builtins.hpp"
#include "compiler/jit/group_steps.hpp"

namespace spoke {

void provide_item_memory(kernel_module& kernel) {
  const auto calls = calls_to(group_builtin::item_memory, *kernel.entry);
  if (calls.empty()) return;

  llvm::BasicBlock& start = kernel.entry->getEntryBlock();
  llvm::IRBuilder<> builder(&start, start.begin());
  constexpr unsigned words = abi::item_memory_bytes / sizeof(std::uint32_t);
  llvm::AllocaInst* memory = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt32Ty(), words),
                                                  nullptr, "item.memory");
  builder.SetInsertPoint(start.getFirstNonPHIOrDbgOrAlloca());
  for (unsigned word = 0; word < words; ++word)
    builder.CreateStore(builder.getInt32(0),
                        builder.CreateConstInBoundsGEP1_32(builder.getInt32Ty(), memory, word));

  for (llvm::CallInst* call : calls) {
    call->replaceAllUsesWith(memory);
    call->eraseFromParent();
  }
}

}  // namespace spoke
