// Loads and stores: whole vectors where addresses are close together, else gathers and scatters.
#include "compiler/cpu/item_function.hpp"
#include "compiler/cpu/widen/access_groups.hpp"

namespace spoke::cpu {
namespace {

// Up to here, moving the elements in between as well costs less than a gather.
constexpr std::int64_t max_element_stride = 4;

class access {
 public:
  access(vector_builder& builder, llvm::Instruction& original)
      : builder_(builder),
        original_(original),
        type_(llvm::getLoadStoreType(&original)),
        bytes_(static_cast<std::int64_t>(original.getDataLayout().getTypeStoreSize(type_))),
        alignment_(llvm::getLoadStoreAlignment(&original)) {
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&original))
      stored_ = builder.wide_of(store->getValueOperand());
  }

  llvm::Value* emit() {
    llvm::Value* address = llvm::getLoadStorePointerOperand(&original_);
    const std::optional<guess> guessed = builder_.guess_of(address);
    if (!guessed || !is_near(guessed->stride)) return scattered(address);
    return builder_.usually(
        guessed->holds, [&] { return near(guessed->base, guessed->stride / bytes_); },
        [&] { return scattered(address); });
  }

 private:
  bool is_near(std::int64_t stride) const {
    return stride % bytes_ == 0 && stride >= -bytes_ && stride <= max_element_stride * bytes_;
  }

  llvm::Value* annotate(llvm::Instruction* memory_access) {
    memory_access->copyMetadata(original_,
                                {llvm::LLVMContext::MD_tbaa, llvm::LLVMContext::MD_alias_scope,
                                 llvm::LLVMContext::MD_noalias});
    return memory_access;
  }

  llvm::Value* scattered(llvm::Value* address) {
    llvm::Value* addresses = builder_.wide_of(address);
    if (stored_ != nullptr)
      return annotate(builder_.CreateMaskedScatter(stored_, addresses, alignment_, builder_.mask));
    if (bytes_ < 4 && alignment_ >= bytes_ && native_width(builder_.target) >= 8)
      return gather_from_words(addresses);
    return annotate(builder_.CreateMaskedGather(builder_.wide_type(type_), addresses, alignment_,
                                                builder_.mask));
  }

  // x86 gathers nothing smaller than a word. An aligned one never reaches into another page.
  llvm::Value* gather_from_words(llvm::Value* addresses) {
    llvm::Type* words = builder_.wide_type(builder_.getInt32Ty());
    llvm::Value* numbers =
        builder_.CreatePtrToInt(addresses, builder_.wide_type(builder_.getInt64Ty()));
    llvm::Value* aligned = builder_.CreateIntToPtr(builder_.CreateAnd(numbers, ~std::uint64_t{3}),
                                                   addresses->getType());
    llvm::Value* loaded = builder_.CreateFreeze(
        builder_.CreateMaskedGather(words, aligned, llvm::Align(4), builder_.mask));
    llvm::Value* shift =
        builder_.CreateShl(builder_.CreateAnd(builder_.CreateTrunc(numbers, words), 3), 3);
    return builder_.CreateBitCast(
        builder_.CreateTrunc(builder_.CreateLShr(loaded, shift),
                             builder_.wide_type(builder_.getIntNTy(bytes_ * 8))),
        builder_.wide_type(type_));
  }

  llvm::Value* near(llvm::Value* base, std::int64_t step) {
    if (step == 0) return one_address(base);
    const int width = static_cast<int>(builder_.width);
    if (step < 0) base = builder_.advance(base, builder_.getInt64(width - 1), -bytes_);

    // Which lane each element in memory belongs to; `width` for none.
    llvm::SmallVector<int> lane_of_element(width * std::abs(step), width);
    llvm::SmallVector<int> element_of_lane;
    for (int lane = 0; lane < width; ++lane) {
      element_of_lane.push_back(step < 0 ? width - 1 - lane : lane * static_cast<int>(step));
      lane_of_element[element_of_lane.back()] = lane;
    }
    const auto spread = [&](llvm::Value* lanes, llvm::Value* filler) {
      return step == 1 ? lanes : builder_.CreateShuffleVector(lanes, filler, lane_of_element);
    };
    llvm::Value* mask =
        spread(builder_.mask, llvm::Constant::getNullValue(builder_.mask->getType()));
    const llvm::Align alignment = llvm::commonAlignment(alignment_, bytes_);
    if (stored_ != nullptr)
      return annotate(builder_.CreateMaskedStore(
          spread(stored_, llvm::PoisonValue::get(stored_->getType())), base, alignment, mask));
    llvm::Value* loaded = annotate(builder_.CreateMaskedLoad(
        llvm::FixedVectorType::get(type_, lane_of_element.size()), base, alignment, mask));
    return step == 1 ? loaded : builder_.CreateShuffleVector(loaded, element_of_lane);
  }

  // The last lane's store wins, as it would in a loop.
  llvm::Value* one_address(llvm::Value* address) {
    if (stored_ == nullptr)
      return builder_.splat(annotate(builder_.CreateAlignedLoad(type_, address, alignment_)));
    llvm::Value* bits = builder_.mask_bits(builder_.mask);
    llvm::Value* last = builder_.CreateSub(
        llvm::ConstantInt::get(bits->getType(), builder_.width - 1),
        builder_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, bits, builder_.getTrue()));
    return annotate(builder_.CreateAlignedStore(builder_.CreateExtractElement(stored_, last),
                                                address, alignment_));
  }

  vector_builder& builder_;
  llvm::Instruction& original_;
  llvm::Type* type_;
  std::int64_t bytes_;
  llvm::Align alignment_;
  llvm::Value* stored_ = nullptr;
};

}  // namespace

widened widen_access(vector_builder& builder, llvm::Instruction& load_or_store) {
  if (!is_plain_access(load_or_store)) return std::nullopt;
  return access(builder, load_or_store).emit();
}

}  // namespace spoke::cpu
