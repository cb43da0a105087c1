#include <cstring>
#include <vector>

#include <llvm/IR/ReplaceConstant.h>

#include "compiler/jit/pass_runner.hpp"
#include "compiler/spirv/instructions.hpp"
#include "compiler/spirv/passes.hpp"
#include "support/error.hpp"

namespace spoke::spirv {
namespace {

// An instruction has fewer than 2^16 operands.
constexpr std::size_t row_words = 1 << 15;

// A constant as it lies in memory.
struct image {
  explicit image(llvm::GlobalVariable& variable)
      : layout(variable.getDataLayout()),
        words(layout.getTypeAllocSize(variable.getValueType()) / 8 + 1) {
    add(variable.getInitializer(), 0);
  }

  void add(llvm::Constant* value, std::uint64_t offset) {
    llvm::Type* type = value->getType();
    // Nothing calls through a pointer any more, so a table of functions needs no entries.
    if (value->isNullValue() || llvm::isa<llvm::UndefValue, llvm::Function>(value)) return;
    if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
      for (unsigned index = 0; index < record->getNumElements(); ++index)
        add(value->getAggregateElement(index),
            offset + layout.getStructLayout(record)->getElementOffset(index));
    } else if (type->isArrayTy() || type->isVectorTy()) {
      const std::uint64_t step = layout.getTypeAllocSize(type->getContainedType(0));
      for (unsigned index = 0; llvm::Constant* element = value->getAggregateElement(index); ++index)
        add(element, offset + index * step);
    } else if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(value)) {
      add(integer->getValue(), offset);
    } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(value)) {
      add(real->getValue().bitcastToAPInt(), offset);
    } else {
      addresses.emplace_back(offset, value);
    }
  }

  void add(const llvm::APInt& bits, std::uint64_t offset) {
    std::memcpy(reinterpret_cast<char*>(words.data()) + offset, bits.getRawData(),
                (bits.getBitWidth() + 7) / 8);
  }

  llvm::Constant* to_array(llvm::LLVMContext& context) {
    if (words.size() <= row_words) return llvm::ConstantDataArray::get(context, words);
    words.resize(llvm::alignTo(words.size(), row_words));
    std::vector<llvm::Constant*> rows;
    for (std::size_t first = 0; first < words.size(); first += row_words)
      rows.push_back(
          llvm::ConstantDataArray::get(context, llvm::ArrayRef(&words[first], row_words)));
    return llvm::ConstantArray::get(llvm::ArrayType::get(rows[0]->getType(), rows.size()), rows);
  }

  const llvm::DataLayout& layout;
  std::vector<std::uint64_t> words;
  std::vector<std::pair<std::uint64_t, llvm::Constant*>> addresses;  // by offset
};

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
    image contents(variable);
    variable.replaceInitializer(contents.to_array(variable.getContext()));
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
