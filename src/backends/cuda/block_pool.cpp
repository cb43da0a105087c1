#include "backends/cuda/block_pool.hpp"

#include <algorithm>

#include "backends/cuda/own_allocations.hpp"

namespace spoke::cuda {

void* block_pool::take(context_handle owner, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::find_if(blocks_.rbegin(), blocks_.rend(), [&](const block& each) {
    return each.owner == owner && each.bytes == bytes;
  });
  if (found == blocks_.rend()) return nullptr;
  void* const memory = found->memory;
  blocks_.erase(std::next(found).base());
  bytes_ -= bytes;
  return memory;
}

void block_pool::keep(context_handle owner, void* memory, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  blocks_.push_back({owner, memory, bytes});
  bytes_ += bytes;
  while (bytes_ > max_bytes || blocks_.size() > max_blocks) free_oldest();
}

bool block_pool::drain() {
  const std::scoped_lock lock(mutex_);
  const bool had_blocks = !blocks_.empty();
  while (!blocks_.empty()) free_oldest();
  return had_blocks;
}

void block_pool::free_oldest() {
  const block oldest = blocks_.front();
  blocks_.pop_front();
  bytes_ -= oldest.bytes;
  const context_scope scope(oldest.owner);
  forget_own_allocation(oldest.memory);
  driver.free_device(oldest.memory);
}

}  // namespace spoke::cuda
