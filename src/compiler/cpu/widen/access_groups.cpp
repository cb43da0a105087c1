#include "compiler/cpu/widen/access_groups.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace spoke::cpu {
namespace {

// Beyond this many elements in a record, the shuffles cost more than gathers.
constexpr std::int64_t max_record_elements = 8;

std::int64_t bytes_of(const llvm::Instruction& access) {
  return static_cast<std::int64_t>(
      access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access)));
}

// The elements from one lane's record to the next; 0 if the access is not to short records.
std::int64_t record_elements(const llvm::Instruction& access, const shape_analysis& shapes) {
  if (!is_plain_access(access)) return 0;
  const std::int64_t stride =
      shapes.of(llvm::getLoadStorePointerOperand(&access)).stride.value_or(0);
  const std::int64_t elements = stride / bytes_of(access);
  return stride % bytes_of(access) == 0 && elements > 1 && elements <= max_record_elements
             ? elements
             : 0;
}

std::pair<std::int64_t, std::int64_t> extremes_of(const access_group& group) {
  const auto [low, high] = std::ranges::minmax(group.members, {}, &access_group::member::element);
  return {low.element, high.element};
}

bool try_to_add(access_group& group, llvm::Instruction& access, std::int64_t elements) {
  const llvm::Instruction& first = *group.members.front().access;
  if (first.getOpcode() != access.getOpcode() || bytes_of(first) != bytes_of(access)) return false;
  const std::optional<std::int64_t> distance =
      llvm::getLoadStorePointerOperand(&access)->getPointerOffsetFrom(
          llvm::getLoadStorePointerOperand(&first), access.getDataLayout());
  if (!distance || *distance % bytes_of(access) != 0) return false;
  const std::int64_t element = *distance / bytes_of(access);
  const auto [low, high] = extremes_of(group);
  if (std::max(high, element) - std::min(low, element) >= elements) return false;
  group.members.push_back({&access, element});
  return true;
}

// The memory that holds all lanes' records.
struct record_span {
  record_span(vector_builder& builder, const access_group& group)
      : first(*group.members.front().access),
        elements(static_cast<int>(record_elements(first, builder.shapes))),
        lowest(extremes_of(group).first),
        element_type(builder.getIntNTy(bytes_of(first) * 8)),
        address(builder.advance(builder.base_of(llvm::getLoadStorePointerOperand(&first)),
                                builder.getInt64(lowest), bytes_of(first))),
        alignment(llvm::commonAlignment(llvm::getLoadStoreAlignment(&first), bytes_of(first))) {
    const int width = static_cast<int>(builder.width);
    llvm::SmallVector<int> lane_of_element(width * elements, width);
    for (const access_group::member& member : group.members)
      for (int lane = 0; lane < width; ++lane)
        lane_of_element[lane * elements + field(member)] = lane;
    mask = builder.CreateShuffleVector(
        builder.mask, llvm::Constant::getNullValue(builder.mask->getType()), lane_of_element);
  }

  unsigned field(const access_group::member& member) const { return member.element - lowest; }

  llvm::Instruction& first;
  int elements;
  std::int64_t lowest;
  llvm::Type* element_type;
  llvm::Value* address;
  llvm::Align alignment;
  llvm::Value* mask;
};

llvm::Value* load_field(vector_builder& builder, access_group& group,
                        const llvm::Instruction& load) {
  const record_span span(builder, group);
  if (group.loaded == nullptr)
    group.loaded = builder.CreateMaskedLoad(
        llvm::FixedVectorType::get(span.element_type, builder.width * span.elements), span.address,
        span.alignment, span.mask);
  const auto& member = *std::ranges::find(group.members, &load, &access_group::member::access);
  return builder.CreateBitOrPointerCast(
      builder.CreateShuffleVector(
          group.loaded, llvm::createStrideMask(span.field(member), span.elements, builder.width)),
      builder.wide_type(load.getType()));
}

void store_fields(vector_builder& builder, const access_group& group) {
  const record_span span(builder, group);
  llvm::Type* type = builder.wide_type(span.element_type);
  llvm::SmallVector<llvm::Value*> fields(span.elements, llvm::PoisonValue::get(type));
  for (const access_group::member& member : group.members)
    fields[span.field(member)] =
        builder.CreateBitOrPointerCast(builder.wide_of(member.access->getOperand(0)), type);
  builder.CreateMaskedStore(
      builder.CreateShuffleVector(llvm::concatenateVectors(builder, fields),
                                  llvm::createInterleaveMask(builder.width, span.elements)),
      span.address, span.alignment, span.mask);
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
    const std::int64_t elements = record_elements(instruction, shapes);
    std::shared_ptr<access_group> own;
    for (const auto& group : open)
      if (!own && elements != 0 && try_to_add(*group, instruction, elements)) own = group;
    llvm::erase_if(open, [&](const auto& group) {
      return group != own &&
             (instruction.mayWriteToMemory() || group->members.front().access->mayWriteToMemory());
    });
    if (elements == 0) continue;
    if (!own) own = open.emplace_back(new access_group{{{&instruction, 0}}});
    groups_[&instruction] = own;
  }
}

widened access_groups::widen(vector_builder& builder, llvm::Instruction& access) {
  const std::shared_ptr<access_group> group = groups_.lookup(&access);
  if (!group || group->members.size() == 1) return std::nullopt;
  if (llvm::isa<llvm::LoadInst>(access)) return load_field(builder, *group, access);
  if (&access == group->members.back().access) store_fields(builder, *group);
  return nullptr;
}

}  // namespace spoke::cpu
