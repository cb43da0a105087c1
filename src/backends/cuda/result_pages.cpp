#include "backends/cuda/result_pages.hpp"

#include <algorithm>
#include <cstdint>

namespace spoke::cuda {
namespace {

constexpr std::size_t largest_result_bytes = 128;
constexpr std::size_t most_pages = 1024;  // a program with more tiny allocations has them packed

}  // namespace

bool result_pages::wants(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  return bytes <= largest_result_bytes && pages_.size() < most_pages;
}

void result_pages::add(const void* page) {
  const std::scoped_lock lock(mutex_);
  pages_.insert(page);
}

// The driver reuses the page, advice and all.
void result_pages::remove(const void* allocation) {
  const std::scoped_lock lock(mutex_);
  if (pages_.erase(allocation) == 0) return;
  std::erase_if(kept_, [&](const kept_page& kept) {
    if (kept.page == allocation) let_move(kept);
    return kept.page == allocation;
  });
}

void result_pages::keep_on_host(const void* result, device_handle gpu) {
  const kept_page wanted{
      static_cast<const char*>(result) - reinterpret_cast<std::uintptr_t>(result) % page_bytes,
      gpu};
  const std::scoped_lock lock(mutex_);
  if (!pages_.contains(wanted.page) || std::ranges::find(kept_, wanted) != kept_.end()) return;
  kept_.push_back(wanted);
  may_keep_any_ = true;
  driver.advise(wanted.page, page_bytes, advice::set_preferred_location, host_device);
  driver.advise(wanted.page, page_bytes, advice::set_accessed_by, gpu);
}

void result_pages::let_all_move() {
  if (!may_keep_any_.load(std::memory_order_relaxed)) return;
  const std::scoped_lock lock(mutex_);
  std::ranges::for_each(kept_, let_move);
  kept_.clear();
  may_keep_any_ = false;
}

void result_pages::let_move(const kept_page& kept) {
  driver.advise(kept.page, page_bytes, advice::unset_preferred_location, host_device);
  driver.advise(kept.page, page_bytes, advice::unset_accessed_by, kept.gpu);
}

}  // namespace spoke::cuda
