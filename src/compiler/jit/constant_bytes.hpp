#pragma once

#include <cstring>
#include <utility>
#include <vector>

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace spoke {

// A variable's first value as it lies in memory.
struct constant_bytes {
  explicit constant_bytes(llvm::GlobalVariable& variable)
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
    } else if (type->isVectorTy() && type->getScalarType()->isIntegerTy(1)) {
      for (unsigned index = 0; llvm::Constant* lane = value->getAggregateElement(index); ++index)
        if (const std::uint64_t bit = offset * 8 + index; lane->isOneValue())
          words[bit / 64] |= std::uint64_t{1} << bit % 64;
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

  const llvm::DataLayout& layout;
  std::vector<std::uint64_t> words;
  std::vector<std::pair<std::uint64_t, llvm::Constant*>> addresses;  // by offset
};

}  // namespace spoke
