// An allocation that needs more alignment than its driver gives is made larger, and starts within.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>

namespace spoke::backend {

// Thread-safe.
class padded_allocations {
 public:
  // The address for the user, within the driver's `bytes + padding` at `first`, which may be null.
  void* align(void* first, std::size_t bytes, std::size_t padding, std::size_t alignment) {
    if (first == nullptr || padding == 0) return first;
    const std::span whole(static_cast<std::byte*>(first), bytes + padding);
    std::size_t space = whole.size();
    std::align(alignment, bytes, first, space);
    const std::scoped_lock lock(mutex_);
    wholes_.emplace(first, whole);
    return first;
  }

  // Takes what `align` gave, and gives the driver's address.
  void* forget(void* aligned) noexcept {
    const std::scoped_lock lock(mutex_);
    const auto entry = wholes_.extract(aligned);
    return entry ? entry.mapped().data() : aligned;
  }

  // The padding counts.
  bool contains(const void* pointer) {
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(wholes_, [&](const auto& entry) {
      const auto first = reinterpret_cast<std::uintptr_t>(entry.second.data());
      return reinterpret_cast<std::uintptr_t>(pointer) - first < entry.second.size();
    });
  }

 private:
  std::mutex mutex_;
  std::unordered_map<void*, std::span<std::byte>> wholes_;  // by aligned address
};

}  // namespace spoke::backend
