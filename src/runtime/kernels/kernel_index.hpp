// The kernels that a table has met, and their variants. Finding takes no lock and writes nothing;
// the caller serialises adding. Nothing is ever removed.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <forward_list>
#include <mutex>
#include <vector>

#include <sycl/abi/image.hpp>

#include "runtime/kernels/digest.hpp"
#include "runtime/kernels/kernel_table.hpp"
#include "support/compile_request.hpp"

namespace spoke::runtime {

// By content, because another library may be loaded where an unloaded one was.
struct kernel_identity {
  explicit kernel_identity(const abi::kernel& kernel)
      : bitcode_hash{kernel.owner->bitcode_hash[0], kernel.owner->bitcode_hash[1]},
        position(static_cast<std::uint32_t>(&kernel - kernel.owner->kernels)),
        closure_size(kernel.closure_size),
        closure_alignment(kernel.closure_alignment),
        required_sub_group_size(kernel.required_sub_group_size) {}

  bool operator==(const kernel_identity& other) const {
    return __builtin_memcmp(this, &other, sizeof other) == 0;
  }
  std::size_t hash() const { return bitcode_hash[0] + position * 0x9e3779b97f4a7c15; }

  digest bitcode_hash;
  std::uint32_t position;
  std::uint32_t closure_size;
  std::uint32_t closure_alignment;
  std::uint32_t required_sub_group_size;
};

struct variant_entry {
  kernel_variant variant;
  variant_entry* older = nullptr;
  std::atomic<bool> is_loaded = false;
  loaded_kernel loaded;
  std::mutex loading;
};

class kernel_entry {
 public:
  // Each work-group size gets code of its own, until a kernel has met this many.
  static constexpr std::size_t max_local_sizes = 8;

  explicit kernel_entry(const kernel_identity& identity) : identity_(identity) {}
  const kernel_identity& identity() const { return identity_; }

  // The variant that serves a launch which allows all that `exact` assumes.
  variant_entry* find(kernel_variant exact) const {
    if (variant_entry* const found = find_equal(exact)) return found;
    if (!lacks_room_for(exact)) return nullptr;
    exact.local_size = {};
    return find_equal(exact);
  }
  variant_entry& find_or_add(kernel_variant exact);

 private:
  variant_entry* find_equal(const kernel_variant& variant) const {
    variant_entry* entry = newest_.load(std::memory_order_acquire);
    while (entry != nullptr && entry->variant != variant) entry = entry->older;
    return entry;
  }
  bool has_local_size_of(const kernel_variant& variant) const;
  bool lacks_room_for(const kernel_variant& variant) const;

  kernel_identity identity_;
  std::atomic<variant_entry*> newest_ = nullptr;
  std::atomic<std::size_t> local_sizes_ = 0;
  std::forward_list<variant_entry> variants_;
};

class kernel_index {
 public:
  kernel_index();

  kernel_entry* find(const kernel_identity& identity) const {
    const slots& table = *current_.load(std::memory_order_acquire);
    for (std::size_t slot = identity.hash();; ++slot) {
      kernel_entry* const entry = table[slot & (table.size() - 1)].load(std::memory_order_acquire);
      if (entry == nullptr || entry->identity() == identity) return entry;
    }
  }
  kernel_entry& find_or_add(const kernel_identity& identity);

 private:
  using slots = std::vector<std::atomic<kernel_entry*>>;

  static void insert(slots& table, kernel_entry& entry);

  std::atomic<slots*> current_;
  std::forward_list<slots> tables_;  // a reader may still be in an outgrown one
  std::deque<kernel_entry> entries_;
};

}  // namespace spoke::runtime
