#include <vector>

#include <llvm/IR/ReplaceConstant.h>

#include "compiler/jit/constant_bytes.hpp"
#include "compiler/jit/pass_runner.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"
#include "support/error.hpp"

namespace spoke::spirv {
namespace {

// An instruction has fewer than 2^16 operands.
constexpr std::size_t row_words = 1 << 15;

llvm::Constant* to_array(std::vector<std::uint64_t>& words, llvm::LLVMContext& context) {
  if (words.size() <= row_words) return llvm::ConstantDataArray::get(context, words);
  words.resize(llvm::alignTo(words.size(), row_words));
  std::vector<llvm::Constant*> rows;
  for (std::size_t first = 0; first < words.size(); first += row_words)
    rows.push_back(llvm::ConstantDataArray::get(context, llvm::ArrayRef(&words[first], row_words)));
  return llvm::ConstantArray::get(llvm::ArrayType::get(rows[0]->getType(), rows.size()), rows);
}

}  // namespace

void flatten_constants(kernel_module& kernel) {
  llvm::BasicBlock& start = kernel.entry->getEntryBlock();
  llvm::IRBuilder<> builder(&start, start.getFirstNonPHIOrDbgOrAlloca());
  llvm::SmallVector<std::pair<llvm::GlobalVariable*, llvm::AllocaInst*>> copies;
  for (llvm::GlobalVariable& variable : kernel.module->globals()) {
    if (variable.getAddressSpace() != generic_space) continue;
    if (!variable.hasInitializer())
      fail(error_kind::build, "it uses the variable {}, whose value is not known",
           variable.getName().str());
    const llvm::Align alignment = kernel.module->getDataLayout().getPreferredAlign(&variable);
    constant_bytes contents(variable);
    variable.replaceInitializer(to_array(contents.words, variable.getContext()));
    variable.setAlignment(std::max(alignment, llvm::Align(8)));
    if (contents.addresses.empty()) continue;

    llvm::AllocaInst* copy = add_private_variable(builder, variable.getValueType());
    copy->setAlignment(variable.getAlign().valueOrOne());
    for (const auto& [offset, address] : contents.addresses)
      builder.CreateAlignedStore(address, builder.CreatePtrAdd(copy, builder.getInt64(offset)),
                                 llvm::commonAlignment(copy->getAlign(), offset));
    copies.emplace_back(&variable, copy);
  }

  for (const auto& [variable, copy] : copies) {
    llvm::convertUsersOfConstantsToInstructions({variable}, kernel.entry);
    variable->replaceUsesWithIf(
        copy, [](const llvm::Use& use) { return llvm::isa<llvm::Instruction>(use.getUser()); });
    builder.SetInsertPoint(start.getFirstNonPHIOrDbgOrAlloca());
    builder.CreateMemCpy(copy, copy->getAlign(), variable, copy->getAlign(),
                         kernel.module->getDataLayout().getTypeAllocSize(variable->getValueType()));
  }
  run_llvm_passes(kernel, "globaldce");
}

}  // namespace spoke::spirv
