#include "backends/cpu/command_ring.hpp"

#include <algorithm>

namespace spoke::cpu {
namespace {

constexpr std::size_t usual_capacity_bytes = std::size_t{1} << 20;

}  // namespace

std::byte* command_ring::reserve(std::size_t bytes, backend::ticket next,
                                 backend::ticket finished) {
  const std::size_t size = (bytes + sizeof(line) - 1) / sizeof(line);
  std::size_t start = head_;
  if (finished + 1 == next) {
    // Starting over keeps a stream that is often empty within a few cache lines.
    start = 0;
    if (size > capacity_) {
      const std::size_t capacity = std::max(size, usual_capacity_bytes / sizeof(line));
      starts_ = std::make_unique_for_overwrite<std::size_t[]>(max_records);
      lines_ = std::make_unique_for_overwrite<line[]>(capacity);
      capacity_ = capacity;
    }
  } else {
    if (next - finished > max_records) return nullptr;
    const std::size_t tail = starts_[(finished + 1) % max_records];
    if (start > tail && size > capacity_ - start) start = 0;
    if (start <= tail && size > tail - start) return nullptr;
  }
  starts_[next % max_records] = start;
  head_ = start + size;
  return lines_[start].bytes;
}

}  // namespace spoke::cpu
