#include "compiler/cpu/widen/access_groups.hpp"

#include <bit>

#include <llvm/ADT/BitVector.h>
#include <llvm/Analysis/VectorUtils.h>

#include "compiler/cpu/vector_access.hpp"

namespace spoke::cpu {
namespace {

// Beyond this many elements in a record, shuffling whole vectors costs more than transposing.
constexpr std::int64_t max_record_elements = 8;

// Bounds the time spent on a long block.
constexpr unsigned max_open_groups = 16;

using values = llvm::SmallVector<llvm::Value*>;

std::int64_t bytes_of(const llvm::Instruction& access) {
  return static_cast<std::int64_t>(
      access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access)));
}

// The elements from one lane's record to the next; 0 unless records are short and adjacent.
std::int64_t short_record(const llvm::Instruction& access, std::int64_t stride) {
  const std::int64_t elements = stride / bytes_of(access);
  return stride % bytes_of(access) == 0 && elements > 1 && elements <= max_record_elements
             ? elements
             : 0;
}

// How many elements a group with this access may span; 0 if it is better off alone.
std::int64_t longest_span(const llvm::Instruction& access, const shape_analysis& shapes) {
  if (!is_plain_access(access)) return 0;
  const auto stride = shapes.of(llvm::getLoadStorePointerOperand(&access)).stride;
  if (stride && std::abs(*stride) <= bytes_of(access)) return 0;
  const std::int64_t elements = short_record(access, stride.value_or(0));
  return elements != 0 ? elements : lane_records::max_bytes / bytes_of(access);
}

std::pair<std::int64_t, std::int64_t> extremes_of(const access_group& group) {
  const auto [low, high] = std::ranges::minmax(group.members, {}, &access_group::member::element);
  return {low.element, high.element};
}

bool try_to_add(access_group& group, llvm::Instruction& access, std::int64_t span,
                const memory_facts& facts) {
  llvm::Instruction& first = *group.members.front().access;
  if (first.getOpcode() != access.getOpcode() || bytes_of(first) != bytes_of(access)) return false;
  const std::optional<std::int64_t> distance = facts.distance(
      llvm::getLoadStorePointerOperand(&first), llvm::getLoadStorePointerOperand(&access));
  if (!distance || *distance % bytes_of(access) != 0 || !llvm::isInt<32>(*distance)) return false;
  const std::int64_t element = *distance / bytes_of(access);
  const auto [low, high] = extremes_of(group);
  if (std::max(high, element) - std::min(low, element) >= span ||
      llvm::any_of(group.writes, [&](const llvm::Instruction* write) {
        return facts.must_stay_in_order(access, *write);
      }))
    return false;
  group.members.push_back({&access, element});
  return true;
}

// False if the group can take no members beyond `other`.
bool reaches_past(access_group& group, const llvm::Instruction& other, const memory_facts& facts) {
  if (llvm::isa<llvm::StoreInst>(group.members.front().access))
    return llvm::none_of(group.members, [&](const access_group::member& member) {
      return facts.must_stay_in_order(*member.access, other);
    });
  if (other.mayWriteToMemory()) group.writes.push_back(&other);
  return true;
}

// Moves one group's elements, which it counts from the lowest.
class group_mover {
 public:
  group_mover(vector_builder& builder, const access_group& group)
      : builder_(builder),
        first_(*group.members.front().access),
        lowest_(extremes_of(group).first),
        bytes_(bytes_of(first_)),
        type_(builder.getIntNTy(bytes_ * 8)),
        alignment_(llvm::commonAlignment(llvm::getLoadStoreAlignment(&first_), bytes_)),
        is_store_(llvm::isa<llvm::StoreInst>(first_)),
        is_used_(extremes_of(group).second - lowest_ + 1),
        stored_(is_used_.size(), llvm::PoisonValue::get(builder.wide_type(type_))) {
    for (const access_group::member& member : group.members) {
      is_used_.set(member.element - lowest_);
      if (is_store_)
        stored_[member.element - lowest_] = builder.CreateBitOrPointerCast(
            builder.wide_of(member.access->getOperand(0)), builder.wide_type(type_));
    }
  }

  // Long records that lie one after another are a stream, though not read in order.
  void prefetch_next_records() {
    constexpr std::int64_t line_bytes = 64;
    const std::optional<guess> guessed = builder_.guess_of(address());
    if (!guessed || short_record(first_, guessed->stride) >= size() ||
        guessed->stride > lane_records::max_bytes || 2 * size() * bytes_ < guessed->stride)
      return;
    const std::int64_t all = guessed->stride * builder_.width;
    for (std::int64_t line = 0; line < all; line += line_bytes)
      prefetch(builder_, builder_.CreatePtrAdd(guessed->base, builder_.getInt64(all + line)));
  }

  // Returns what it loaded.
  values move() {
    const std::optional<guess> guessed = builder_.guess_of(address());
    const int record = guessed ? short_record(first_, guessed->stride) : 0;
    if (record < size()) return transposed();
    llvm::Value* all = builder_.usually(
        guessed->holds, [&] { return pack(adjacent(guessed->base, record)); },
        [&] { return pack(transposed()); });
    values loaded;
    for (int element = 0; element < size() && !is_store_; ++element)
      loaded.push_back(builder_.CreateExtractValue(all, element));
    return loaded;
  }

 private:
  int size() const { return is_used_.size(); }

  // An aligned block never reaches into another page, as with three fields of a float4.
  int readable_size() const {
    const int block = transposed_bytes / bytes_;
    return lowest_ == 0 && llvm::getLoadStoreAlignment(&first_) >= transposed_bytes
               ? llvm::alignTo(size(), block)
               : size();
  }

  llvm::Value* address() const { return llvm::getLoadStorePointerOperand(&first_); }

  llvm::Value* pack(const values& loaded) {
    llvm::Value* all =
        llvm::PoisonValue::get(llvm::ArrayType::get(builder_.wide_type(type_), loaded.size()));
    for (const auto [element, value] : llvm::enumerate(loaded))
      if (value != nullptr) all = builder_.CreateInsertValue(all, value, element);
    return all;
  }

  // One access to the memory that holds all lanes' records.
  values adjacent(llvm::Value* base, int record) {
    const int width = static_cast<int>(builder_.width);
    base = builder_.advance(base, builder_.getInt64(lowest_), bytes_);
    llvm::SmallVector<int> lane_of_element(width * record, width);
    for (const unsigned element : is_used_.set_bits())
      for (int lane = 0; lane < width; ++lane) lane_of_element[lane * record + element] = lane;
    llvm::Value* mask = builder_.CreateShuffleVector(
        builder_.mask, llvm::Constant::getNullValue(builder_.mask->getType()), lane_of_element);
    if (is_store_) {
      values fields = stored_;
      fields.resize(record, llvm::PoisonValue::get(builder_.wide_type(type_)));
      builder_.CreateMaskedStore(
          builder_.CreateShuffleVector(llvm::concatenateVectors(builder_, fields),
                                       llvm::createInterleaveMask(width, record)),
          base, alignment_, mask);
      return {};
    }
    llvm::Value* all = builder_.CreateMaskedLoad(llvm::FixedVectorType::get(type_, width * record),
                                                 base, alignment_, mask);
    values loaded(size());
    for (const unsigned element : is_used_.set_bits())
      loaded[element] =
          builder_.CreateShuffleVector(all, llvm::createStrideMask(element, record, width));
    return loaded;
  }

  // A load may take in unused elements between used ones, and a store may not.
  unsigned run_from(int first, unsigned longest) const {
    const int limit = std::min<int>(first + longest, size());
    if (!is_store_) {
      const unsigned wanted = is_used_.find_last_in(first, limit) - first + 1;
      return std::min(std::bit_ceil(wanted), std::bit_floor<unsigned>(readable_size()));
    }
    const int gap = is_used_.find_first_unset_in(first, limit);
    return std::bit_floor<unsigned>((gap < 0 ? limit : gap) - first);
  }

  values transposed() {
    lane_records records(
        builder_,
        builder_.CreateGEP(type_, builder_.wide_of(address()), builder_.getInt64(lowest_)), type_,
        alignment_);
    values loaded(is_store_ ? 0 : readable_size());
    for (int first = 0; first >= 0;) {
      const int count = run_from(first, records.longest_run());
      first = std::min(first, readable_size() - count);
      if (is_store_)
        records.store(first, llvm::ArrayRef(stored_).slice(first, count));
      else
        llvm::copy(records.load(first, count), &loaded[first]);
      first = is_used_.find_next(std::min(first + count, size()) - 1);
    }
    loaded.truncate(is_store_ ? 0 : size());
    return loaded;
  }

  vector_builder& builder_;
  llvm::Instruction& first_;
  std::int64_t lowest_;
  std::int64_t bytes_;
  llvm::Type* type_;
  llvm::Align alignment_;
  bool is_store_;
  llvm::BitVector is_used_;
  values stored_;
};

// Neighbours in a stencil look like fields of a record until their stride is guessed.
bool is_better_apart(vector_builder& builder, const access_group& group) {
  llvm::Instruction& first = *group.members.front().access;
  const auto [low, high] = extremes_of(group);
  if (low == high) return true;
  const std::optional<guess> guessed = builder.guess_of(llvm::getLoadStorePointerOperand(&first));
  return guessed && std::abs(guessed->stride) <= bytes_of(first);
}

}  // namespace

bool is_plain_access(const llvm::Instruction& instruction) {
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) || instruction.isAtomic() ||
      instruction.isVolatile())
    return false;
  llvm::Type* type = llvm::getLoadStoreType(&instruction);
  if (!llvm::VectorType::isValidElementType(type)) return false;
  const std::uint64_t bits = instruction.getDataLayout().getTypeSizeInBits(type);
  return bits >= 8 && bits <= 64 && llvm::isPowerOf2_64(bits);
}

void access_groups::collect(llvm::BasicBlock& block, const shape_analysis& shapes) {
  groups_.clear();
  llvm::SmallVector<std::shared_ptr<access_group>> open;
  for (llvm::Instruction& instruction : block) {
    if (!instruction.mayReadOrWriteMemory() ||
        instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load))
      continue;
    const std::int64_t span = longest_span(instruction, shapes);
    std::shared_ptr<access_group> own;
    for (const auto& group : open)
      if (!own && span != 0 && try_to_add(*group, instruction, span, facts_)) own = group;
    llvm::erase_if(open, [&](const auto& group) {
      return group != own && !reaches_past(*group, instruction, facts_);
    });
    if (span == 0) continue;
    if (!own) {
      if (open.size() == max_open_groups) open.erase(open.begin());
      own = std::make_shared<access_group>();
      own->members.push_back({&instruction, 0});
      for (const auto& earlier : open)
        for (const access_group::member& member : earlier->members)
          if (llvm::isa<llvm::LoadInst>(instruction) && llvm::isa<llvm::StoreInst>(member.access))
            own->writes.push_back(member.access);
      open.push_back(own);
    }
    groups_[&instruction] = own;
  }
}

widened access_groups::widen(vector_builder& builder, llvm::Instruction& access) {
  const std::shared_ptr<access_group> group = groups_.lookup(&access);
  if (!group || is_better_apart(builder, *group)) return std::nullopt;
  const bool is_store = llvm::isa<llvm::StoreInst>(access);
  if (&access == (is_store ? group->members.back() : group->members.front()).access) {
    group_mover mover(builder, *group);
    if (facts_.loops().getLoopFor(access.getParent()) == nullptr &&
        may_be_global(llvm::getLoadStorePointerOperand(&access)))
      mover.prefetch_next_records();
    group->loaded = mover.move();
  }
  if (is_store) return nullptr;
  const auto& member = *std::ranges::find(group->members, &access, &access_group::member::access);
  return builder.CreateBitOrPointerCast(group->loaded[member.element - extremes_of(*group).first],
                                        builder.wide_type(access.getType()));
}

}  // namespace spoke::cpu
