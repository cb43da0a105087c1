#include "runtime/kernels/kernel_index.hpp"

#include <type_traits>

namespace spoke::runtime {
namespace {

static_assert(std::has_unique_object_representations_v<kernel_identity>);

constexpr std::size_t first_slot_count = 64;

}  // namespace

bool kernel_entry::has_local_size_of(const kernel_variant& variant) const {
  const variant_entry* entry = newest_.load(std::memory_order_acquire);
  while (entry != nullptr && entry->variant.local_size != variant.local_size) entry = entry->older;
  return entry != nullptr;
}

bool kernel_entry::lacks_room_for(const kernel_variant& variant) const {
  return local_sizes_.load() == max_local_sizes && !has_local_size_of(variant);
}

variant_entry& kernel_entry::find_or_add(kernel_variant exact) {
  if (lacks_room_for(exact)) exact.local_size = {};
  if (variant_entry* const found = find_equal(exact)) return *found;
  const bool is_new_size = exact.local_size[0] != 0 && !has_local_size_of(exact);
  variant_entry& added = variants_.emplace_front();
  added.variant = exact;
  added.older = newest_.load();
  newest_.store(&added);
  if (is_new_size) ++local_sizes_;
  return added;
}

kernel_index::kernel_index() { current_.store(&tables_.emplace_front(first_slot_count)); }

kernel_entry& kernel_index::find_or_add(const kernel_identity& identity) {
  if (kernel_entry* const found = find(identity)) return *found;
  if (2 * entries_.size() >= tables_.front().size()) {
    slots& larger = tables_.emplace_front(2 * tables_.front().size());
    for (kernel_entry& entry : entries_) insert(larger, entry);
    current_.store(&larger);
  }
  insert(tables_.front(), entries_.emplace_back(identity));
  return entries_.back();
}

void kernel_index::insert(slots& table, kernel_entry& entry) {
  std::size_t slot = entry.identity().hash();
  while (table[slot & (table.size() - 1)].load() != nullptr) ++slot;
  table[slot & (table.size() - 1)].store(&entry);
}

}  // namespace spoke::runtime
