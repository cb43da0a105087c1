#include "support/host_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "support/cpu_entry.hpp"
#include "support/debugging.hpp"

namespace spoke {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

// Arrays that start at the same offset in a page compete for the same cache sets at every index.
// So from this size on, each starts a page and nine pairs of cache lines later than the last.
constexpr std::size_t staggered_from_bytes = std::size_t{64} << 10;
constexpr std::size_t stagger_step = page_bytes + 9 * cpu_memory_alignment;
constexpr std::size_t stagger_steps = 32;

std::atomic<std::size_t> staggered_count = 0;

// AddressSanitizer finds an overrun only if the block ends where the array does.
bool is_staggered(std::size_t bytes) {
  return bytes >= staggered_from_bytes && !has_address_sanitizer();
}

}  // namespace

// Blocks come from malloc, which reuses freed ones without new page faults, and which memory
// checkers watch. A staggered array has the address of its block just before it.
void* allocate_host_memory(std::size_t bytes, std::size_t alignment) {
  alignment = std::max(alignment, cpu_memory_alignment);
  if (!is_staggered(bytes)) {
    void* memory = nullptr;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : nullptr;
  }

  const std::size_t page = bytes >= huge_page_bytes ? huge_page_bytes : page_bytes;
  const std::size_t boundary = std::max(page, alignment);
  const std::size_t step = staggered_count.fetch_add(1, std::memory_order_relaxed) % stagger_steps;
  const std::size_t offset = (step * stagger_step % page) & ~(alignment - 1);
  const std::size_t slack = sizeof(void*) + boundary + std::min(page, stagger_steps * stagger_step);
  std::size_t total = 0;
  if (__builtin_add_overflow(bytes, slack, &total)) return nullptr;
  void* const block = std::malloc(total);
  if (block == nullptr) return nullptr;

  std::byte* start = static_cast<std::byte*>(block) + sizeof block;
  start += -reinterpret_cast<std::uintptr_t>(start) & (boundary - 1);
  if (page == huge_page_bytes) madvise(start, (offset + bytes) / page * page, MADV_HUGEPAGE);
  std::memcpy(start + offset - sizeof block, static_cast<const void*>(&block), sizeof block);
  return start + offset;
}

void release_host_memory(void* memory, std::size_t bytes) noexcept {
  void* block = memory;
  if (is_staggered(bytes))
    std::memcpy(static_cast<void*>(&block), static_cast<std::byte*>(memory) - sizeof block,
                sizeof block);
  std::free(block);
}

}  // namespace spoke
