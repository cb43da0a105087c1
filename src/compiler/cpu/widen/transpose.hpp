// Neighbouring elements at a different address in each lane. One short load or store for each
// lane and a few shuffles cost a fraction of a gather or a scatter for each element.
#pragma once

#include "compiler/cpu/widen/vector_builder.hpp"

namespace spoke::cpu {

// What one lane moves at a time, at most.
inline constexpr unsigned transposed_bytes = 16;

class lane_records {
 public:
  // `element` is an integer type. `addresses` are those of element 0.
  lane_records(vector_builder& builder, llvm::Value* addresses, llvm::Type* element,
               llvm::Align alignment);

  // A wide value for each of `count` elements from `first` on. `count` is a power of two.
  llvm::SmallVector<llvm::Value*> load(int first, unsigned count);
  void store(int first, llvm::ArrayRef<llvm::Value*> elements);

  // The most elements that one call takes.
  unsigned longest_run() const;

  // No record is longer than this.
  static constexpr std::int64_t max_bytes = 256;

 private:
  llvm::Value* address_in_lane(unsigned lane, int first);
  llvm::Value* all_addresses(int first);
  void transpose(llvm::SmallVectorImpl<llvm::Value*>& rows);

  vector_builder& builder_;
  llvm::Value* addresses_;
  llvm::Type* element_;
  unsigned bytes_;
  llvm::Align alignment_;
  llvm::SmallVector<llvm::Value*> lanes_;
};

}  // namespace spoke::cpu
