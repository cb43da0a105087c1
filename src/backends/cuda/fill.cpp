#include "backends/cuda/fill.hpp"

#include <array>
#include <cstring>

#include "support/fill_pattern.hpp"

namespace spoke::cuda {
namespace {

constexpr std::string_view action = "fill memory on the GPU";

// Stores `even` and `odd` in turn to `count` 64-bit words.
constexpr const char* word_kernel_ptx = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .entry spoke_kernel(.param .u64 to, .param .u64 count, .param .u64 even, .param .u64 odd) {
  .reg .pred is_odd, is_done;
  .reg .u32 thread, block, block_size, blocks;
  .reg .u64 base, end, index, step, address, word;
  mov.u32 thread, %tid.x;
  mov.u32 block, %ctaid.x;
  mov.u32 block_size, %ntid.x;
  mov.u32 blocks, %nctaid.x;
  cvt.u64.u32 index, thread;
  mad.wide.u32 index, block, block_size, index;
  mul.wide.u32 step, blocks, block_size;
  ld.param.u64 base, [to];
  cvta.to.global.u64 base, base;
  ld.param.u64 end, [count];
  and.b32 thread, thread, 1;
  setp.ne.u32 is_odd, thread, 0;
  ld.param.u64 word, [even];
  @is_odd ld.param.u64 word, [odd];
next:
  setp.ge.u64 is_done, index, end;
  @is_done ret;
  mad.lo.u64 address, index, 8, base;
  st.global.u64 [address], word;
  add.u64 index, index, step;
  bra next;
}
)";

template <typename T>
T read_as(std::span<const std::byte> bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

}  // namespace

void filler::enqueue(stream_handle stream, std::byte* to, std::span<const std::byte> pattern,
                     std::size_t count) {
  const std::size_t bytes = pattern.size() * count;
  if (bytes == 0) return;
  const std::span<const std::byte> period = shortest_period(pattern);
  const std::size_t size = period.size();
  const auto is_aligned = [&](std::size_t boundary) {
    return reinterpret_cast<std::uintptr_t>(to) % boundary == 0;
  };
  if (size == 1)
    check_work(driver.set_8(to, read_as<std::uint8_t>(period), bytes, stream), action);
  else if (size == 2 && is_aligned(2))
    check_work(driver.set_16(to, read_as<std::uint16_t>(period), bytes / 2, stream), action);
  else if (size == 4 && is_aligned(4))
    check_work(driver.set_32(to, read_as<std::uint32_t>(period), bytes / 4, stream), action);
  else if ((size == 8 || size == 16) && is_aligned(8) && bytes > fill_seed_bytes)
    fill_words(stream, to, period, bytes);
  else  // the driver has read the seed, which is pageable, when its copy returns
    fill_by_doubling(to, period, bytes, [&](void* part, const void* from, std::size_t size, bool) {
      check_work(driver.copy(part, from, size, stream), action);
    });
}

void filler::fill_words(stream_handle stream, std::byte* to, std::span<const std::byte> period,
                        std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (!word_kernel_) {
    context_handle current = nullptr;
    driver.get_current_context(&current);
    word_kernel_ = std::make_unique<kernel>(device_, current, word_kernel_ptx, "fill");
  }

  constexpr unsigned block_size = 256;
  constexpr std::uint64_t words_per_block = std::uint64_t{4} * block_size;
  std::uint64_t count = bytes / 8;
  auto even = read_as<std::uint64_t>(period);
  auto odd = read_as<std::uint64_t>(period.last(8));
  const auto blocks = static_cast<unsigned>((count - 1) / words_per_block + 1);
  std::array<void*, 4> parameters = {static_cast<void*>(&to), &count, &even, &odd};
  check_work(driver.launch(word_kernel_->function, blocks, 1, 1, block_size, 1, 1, 0, stream,
                           parameters.data(), nullptr),
             action);
}

}  // namespace spoke::cuda
