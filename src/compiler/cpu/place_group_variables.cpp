#include <llvm/IR/ReplaceConstant.h>

#include "compiler/cpu/group_memory.hpp"
#include "compiler/cpu/passes.hpp"
#include "compiler/jit/group_steps.hpp"
#include "support/cpu_entry.hpp"
#include "support/error.hpp"

namespace spoke::cpu {

void place_group_variables(kernel_module& kernel) {
  llvm::BasicBlock& start = kernel.entry->getEntryBlock();
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(kernel.module->globals())) {
    if (variable.getAddressSpace() != group_space) continue;
    if (variable.getAlign().valueOrOne().value() > cpu_memory_alignment)
      fail(error_kind::build,
           "a variable of its work-group is aligned to {} bytes, but local memory to "
           "{} at most. Ask for less alignment",
           variable.getAlign().valueOrOne().value(), cpu_memory_alignment);
    llvm::convertUsersOfConstantsToInstructions({&variable});
    llvm::IRBuilder<> builder(&start, start.begin());
    llvm::Value* address = reserve_group_memory(
        kernel, builder, kernel.module->getDataLayout().getTypeAllocSize(variable.getValueType()));
    while (!variable.use_empty()) {
      auto* cast = llvm::cast<llvm::AddrSpaceCastInst>(variable.user_back());
      cast->replaceAllUsesWith(address);
      cast->eraseFromParent();
    }
    variable.eraseFromParent();
  }
  kernel.properties.reserved_local_bytes = 0;
}

}  // namespace spoke::cpu
