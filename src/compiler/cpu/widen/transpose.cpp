#include "compiler/cpu/widen/transpose.hpp"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/vector_access.hpp"

namespace spoke::cpu {
namespace {

constexpr unsigned word_bytes = 8;

llvm::AllocaInst* create_buffer(vector_builder& builder, llvm::Type* type) {
  llvm::AllocaInst* buffer = create_variable(*builder.GetInsertBlock()->getParent(), type, "lanes");
  mark_transient(*buffer);
  buffer->setAlignment(llvm::Align(64));
  return buffer;
}

}  // namespace

lane_records::lane_records(vector_builder& builder, llvm::Value* addresses, llvm::Type* element,
                           llvm::Align alignment)
    : builder_(builder),
      addresses_(addresses),
      element_(element),
      bytes_(element->getIntegerBitWidth() / 8),
      alignment_(llvm::commonAlignment(alignment, bytes_)) {}

unsigned lane_records::longest_run() const {
  return (transposed_bytes / bytes_ <= builder_.width ? transposed_bytes : word_bytes) / bytes_;
}

llvm::Value* lane_records::all_addresses(int first) {
  return builder_.CreateGEP(element_, addresses_, builder_.getInt64(first));
}

// Idle lanes get a spare record.
llvm::Value* lane_records::address_in_lane(unsigned lane, int first) {
  if (lanes_.empty()) {
    llvm::Value* spare =
        create_buffer(builder_, llvm::ArrayType::get(builder_.getInt8Ty(), max_bytes));
    llvm::Value* safe = builder_.CreateSelect(builder_.mask, addresses_, builder_.splat(spare));
    lanes_ = split_addresses(builder_, safe, *create_buffer(builder_, addresses_->getType()));
  }
  return builder_.CreateGEP(element_, lanes_[lane], builder_.getInt64(first));
}

// Within each block of as many elements as there are rows, which is what x86's unpacking does.
void lane_records::transpose(llvm::SmallVectorImpl<llvm::Value*>& rows) {
  const unsigned count = rows.size();
  for (unsigned round = 1; round < count; round *= 2) {
    llvm::SmallVector<llvm::Value*> mixed;
    for (unsigned row = 0; row < count; ++row) {
      llvm::SmallVector<int> picks;
      for (unsigned at = 0; at < builder_.width; ++at)
        picks.push_back(at % 2 * builder_.width + at / count * count + row % 2 * count / 2 +
                        at % count / 2);
      mixed.push_back(
          builder_.CreateShuffleVector(rows[row / 2], rows[row / 2 + count / 2], picks));
    }
    rows = mixed;
  }
}

llvm::SmallVector<llvm::Value*> lane_records::load(int first, unsigned count) {
  llvm::SmallVector<llvm::Value*> rows;
  if (count * bytes_ <= word_bytes) {
    llvm::Value* words = builder_.CreateFreeze(
        builder_.CreateMaskedGather(builder_.wide_type(builder_.getIntNTy(count * bytes_ * 8)),
                                    all_addresses(first), alignment_, builder_.mask));
    words =
        builder_.CreateBitCast(words, llvm::FixedVectorType::get(element_, builder_.width * count));
    for (unsigned row = 0; row < count; ++row)
      rows.push_back(
          builder_.CreateShuffleVector(words, llvm::createStrideMask(row, count, builder_.width)));
    return rows;
  }
  for (unsigned row = 0; row < count; ++row) {
    llvm::SmallVector<llvm::Value*> blocks;
    for (unsigned lane = row; lane < builder_.width; lane += count)
      blocks.push_back(builder_.CreateAlignedLoad(llvm::FixedVectorType::get(element_, count),
                                                  address_in_lane(lane, first), alignment_));
    rows.push_back(blocks.size() == 1 ? blocks[0] : llvm::concatenateVectors(builder_, blocks));
  }
  transpose(rows);
  return rows;
}

void lane_records::store(int first, llvm::ArrayRef<llvm::Value*> elements) {
  const unsigned count = elements.size();
  llvm::SmallVector<llvm::Value*> rows(elements);
  if (count * bytes_ <= word_bytes) {
    llvm::Value* words = rows[0];
    if (count > 1) {
      for (llvm::Value*& row : rows) row = builder_.CreateFreeze(row);
      words = builder_.CreateBitCast(
          builder_.CreateShuffleVector(llvm::concatenateVectors(builder_, rows),
                                       llvm::createInterleaveMask(builder_.width, count)),
          builder_.wide_type(builder_.getIntNTy(count * bytes_ * 8)));
    }
    builder_.CreateMaskedScatter(words, all_addresses(first), alignment_, builder_.mask);
    return;
  }
  transpose(rows);
  for (unsigned lane = 0; lane < builder_.width; ++lane)
    builder_.CreateAlignedStore(builder_.slice(rows[lane % count], lane / count * count, count),
                                address_in_lane(lane, first), alignment_);
}

}  // namespace spoke::cpu
