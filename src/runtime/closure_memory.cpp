#include "runtime/closure_memory.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "support/error.hpp"

namespace spoke::runtime {

closure_memory::~closure_memory() {
  for (const block& each : blocks_)
    owner_.release(&device_, backend::memory_kind::device, each.memory, each.bytes);
}

// Sizes are powers of two, so the outgrown blocks add up to less than the largest.
void* closure_memory::room_for(const abi::kernel& kernel) {
  const std::lock_guard lock(mutex_);
  for (const block& each : blocks_)
    if (each.bytes >= kernel.closure_size &&
        reinterpret_cast<std::uintptr_t>(each.memory) % kernel.closure_alignment == 0)
      return each.memory;
  const std::size_t bytes = std::bit_ceil(std::size_t{kernel.closure_size});
  void* memory = owner_.allocate(&device_, backend::memory_kind::device, bytes,
                                 std::max(kernel.closure_alignment, 128U));
  if (memory == nullptr)
    fail(error_kind::memory_allocation,
         "kernel '{}' captures {} bytes, and '{}' has no memory left to hold them. Free some, or "
         "capture less.",
         kernel.source_name, kernel.closure_size, device_.info().name);
  return blocks_.emplace_back(block{memory, bytes}).memory;
}

}  // namespace spoke::runtime
