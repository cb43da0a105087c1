#include "backends/cpu/commands.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>

#include "backends/cpu/cached_bytes.hpp"
#include "backends/cpu/threads.hpp"
#include "support/debugging.hpp"
#include "support/fill_pattern.hpp"
#include "support/host_clock.hpp"

namespace spoke::cpu {
namespace {

constexpr char no_thread_memory[] = "too little memory for its local and private variables";

// Moving a byte counts as one instruction, and threads never share a page.
constexpr std::uint64_t page_bytes = 4096;

// A fill repeats a block of about this size, which stays in the first-level cache.
constexpr std::size_t fill_block_bytes = 16384;

// Between local memory and the workspace, where AddressSanitizer reports an access.
constexpr std::size_t local_memory_gap = 4096;

std::uint64_t volume(const extent& size) { return size[0] * size[1] * size[2]; }

bool overlap(const void* a, const void* b, std::size_t bytes) {
  const auto first = reinterpret_cast<std::uintptr_t>(a);
  const auto second = reinterpret_cast<std::uintptr_t>(b);
  return std::max(first, second) - std::min(first, second) < bytes;
}

void repeat(payload pattern, std::byte* start, std::size_t bytes) {
  if (pattern.size() == 1) {
    std::memset(start, std::to_integer<int>(pattern[0]), bytes);
    return;
  }
  std::memcpy(start, pattern.data(), pattern.size());
  for (std::size_t done = pattern.size(), block = done; done < bytes;) {
    const std::size_t step = std::min(block, bytes - done);
    std::memcpy(start + done, start, step);
    done += step;
    if (block < fill_block_bytes) block = done;
  }
}

// However short it is, a row costs a cache line.
division divide_rows(const backend::row_shape& shape, std::uint32_t threads) {
  return divide(shape.rows, std::max<std::size_t>(shape.row_bytes, 64), 1, threads);
}

}  // namespace

kernel_command::kernel_command(const backend::launch& work, std::uint32_t threads)
    : code_(static_cast<const kernel*>(work.code)),
      successor_(work.successor),
      closure_(work.closure.data()),
      frame_{work.global_size, {1, 1, 1}, {1, 1, 1}, nullptr, nullptr, work.local_memory_bytes},
      scratch_bytes_(work.scratch_bytes) {
  const kernel_properties& properties = code_->properties();
  if (code_->kind() == launch_kind::nd_range) {
    frame_.local_size = work.local_size;
    for (std::size_t axis = 0; axis < 3; ++axis)
      frame_.group_count[axis] = work.global_size[axis] / work.local_size[axis];
    plan_ = divide(volume(frame_.group_count),
                   properties.instructions_per_item * volume(work.local_size), 1, threads);
  } else {
    plan_ =
        divide(volume(work.global_size), properties.instructions_per_item, cpu_max_width, threads);
  }
  if (!plan_.is_short) frame_.cached_bytes = cached_bytes(threads);
  const std::size_t local = work.local_memory_bytes + properties.reserved_local_bytes;
  const std::size_t gap = has_address_sanitizer() ? local_memory_gap : 0;
  local_bytes_ =
      (local + gap + cpu_memory_alignment - 1) / cpu_memory_alignment * cpu_memory_alignment;
  workspace_bytes_ = cpu_workspace_bytes(properties, volume(frame_.local_size));
}

void kernel_command::execute(timeline& line) {
  if (const backend::kernel* faster = successor_ != nullptr ? successor_->load() : nullptr) {
    code_ = static_cast<const kernel*>(faster);
    workspace_bytes_ = cpu_workspace_bytes(code_->properties(), volume(frame_.local_size));
  }
  if (scratch_bytes_ != 0) frame_.scratch = line.scratch(scratch_bytes_);
  line.run(*this, plan_);
  if (frame_.failure == no_thread_memory)
    fail(error_kind::memory_allocation,
         "kernel '{}' has {}: each thread needs {} bytes. Use smaller work-groups or arrays.",
         code_->name(), no_thread_memory, local_bytes_ + workspace_bytes_);
  if (frame_.failure != nullptr)
    fail(error_kind::kernel, "kernel '{}' failed: {}", code_->name(), frame_.failure);
}

void kernel_command::run(std::uint64_t first, std::uint64_t last) noexcept {
  std::byte* const memory = thread_memory(local_bytes_ + workspace_bytes_);
  if (memory == nullptr) {
    std::atomic_ref(frame_.failure).store(no_thread_memory);
    return;
  }
  const default_float_modes modes;
  const std::size_t used = frame_.local_bytes + code_->properties().reserved_local_bytes;
  if (has_address_sanitizer()) __asan_poison_memory_region(memory + used, local_bytes_ - used);
  code_->entry()(closure_, &frame_, first, last, memory, memory + local_bytes_);
  if (has_address_sanitizer()) __asan_unpoison_memory_region(memory, local_bytes_);
  if (frame_.cached_bytes != UINT64_MAX) _mm_sfence();
}

copy_command::copy_command(void* to, const void* from, std::size_t bytes, std::uint32_t threads)
    : to_(static_cast<std::byte*>(to)), from_(static_cast<const std::byte*>(from)) {
  plan_ = divide(bytes, 1, page_bytes, overlap(to, from, bytes) ? 1 : threads);
}

void copy_command::run(std::uint64_t first, std::uint64_t last) noexcept {
  std::memmove(to_ + first, from_ + first, last - first);
}

fill_command::fill_command(void* to, payload pattern, std::size_t count, std::uint32_t threads)
    : to_(static_cast<std::byte*>(to)), pattern_(pattern) {
  if (std::ranges::adjacent_find(pattern, std::not_equal_to()) == pattern.end()) {
    count *= pattern.size();
    pattern_ = pattern.first(1);
  }
  plan_ = divide(count, pattern_.size(), page_bytes, threads);
}

void fill_command::run(std::uint64_t first, std::uint64_t last) noexcept {
  repeat(pattern_, to_ + first * pattern_.size(), (last - first) * pattern_.size());
}

copy_rows_command::copy_rows_command(void* to, const void* from, const backend::row_shape& shape,
                                     std::uint32_t threads)
    : to_(static_cast<std::byte*>(to)), from_(static_cast<const std::byte*>(from)), shape_(shape) {
  const std::size_t reach = shape.rows * std::max(shape.to_pitch, shape.from_pitch);
  plan_ = divide_rows(shape, overlap(to, from, reach) ? 1 : threads);
}

void copy_rows_command::run(std::uint64_t first, std::uint64_t last) noexcept {
  for (std::uint64_t row = first; row < last; ++row)
    std::memmove(to_ + row * shape_.to_pitch, from_ + row * shape_.from_pitch, shape_.row_bytes);
}

fill_rows_command::fill_rows_command(void* to, payload pattern, const backend::row_shape& shape,
                                     std::uint32_t threads)
    : to_(static_cast<std::byte*>(to)), pattern_(pattern), shape_(shape) {
  plan_ = divide_rows(shape, threads);
}

void fill_rows_command::run(std::uint64_t first, std::uint64_t last) noexcept {
  const payload period = shortest_period(pattern_);
  for (std::uint64_t row = first; row < last; ++row)
    repeat(period, to_ + row * shape_.to_pitch, shape_.row_bytes);
}

void stamp_command::execute(timeline&) { *nanoseconds_ = host_nanoseconds(); }

}  // namespace spoke::cpu
