// A kernel's side of sycl::stream: it appends records to the log of abi/stream.hpp.
#pragma once

#include <cstdint>

#include <sycl/abi/builtins.hpp>
#include <sycl/abi/group_builtins.hpp>
#include <sycl/abi/stream.hpp>
#include <sycl/detail/handle.hpp>

namespace sycl::detail {

static_assert(abi::max_streams_in_kernel * sizeof(abi::stream_state) <= abi::item_memory_bytes);

class stream_writer {
 public:
  explicit stream_writer(void* log)
      : log_(static_cast<abi::stream_log*>(log)),
        state_(static_cast<abi::stream_state*>(__spoke_item_memory())[log_->state_index]) {}

  // Takes the nearest value that the field can hold.
  void set(abi::stream_field field, long value) const {
    const long largest = field.largest();
    const auto held = static_cast<std::uint32_t>(value < 0 ? 0 : value > largest ? largest : value);
    state_.format = (state_.format & ~field.mask()) | held << field.shift;
  }

  void flush() const {
    state_.statement = 0;
    state_.format &= abi::stream_format::show_base.mask() | abi::stream_format::show_plus.mask();
  }

  void write(abi::stream_value kind, std::uint64_t value) const {
    const std::uint32_t format = state_.format | static_cast<std::uint32_t>(kind);
    state_.format &= ~abi::stream_format::follows_setw.mask();

    // Each part has its own count, which a GPU's work-items can take far past the part's end.
    const std::uint32_t capacity = log_->capacity;
    const std::uint32_t spare = log_->capacity_with_reserve;
    const bool is_favoured = state_.statement - 1 < log_->last_favoured_statement;
    const std::uint32_t usual = take_place(log_->reserved, capacity, true);
    const std::uint32_t extra =
        take_place(log_->reserved_in_reserve, spare - capacity, is_favoured && usual == capacity);
    const std::uint32_t place = usual < capacity ? usual : capacity + extra;

    // What has no place goes to a spare record: branches here would slow every kernel's compiler.
    auto* records = reinterpret_cast<abi::stream_record*>(log_ + 1);
    const bool fits = place != spare;
    const std::uint32_t open = state_.statement;
    const std::uint32_t statement = fits && open == 0 ? place + 1 : open;
    state_.statement = statement;
    records[place] = {statement, format, value};
    records[fits || open == 0 ? spare : open - 1].format |= abi::stream_format::cut.mask();
  }

  void write(const char* text) const {
    if (text == nullptr) text = "(null)";
    const bool is_padded = abi::stream_format::follows_setw.of(state_.format) != 0 &&
                           abi::stream_format::width.of(state_.format) != 0;
    if (*text == '\0' && !is_padded) return;
    abi::stream_value kind = abi::stream_value::text;
#pragma GCC unroll 1
    do {
      std::uint64_t packed = 0;
#pragma GCC unroll 1
      for (unsigned shift = 0; shift < 64 && *text != '\0'; shift += 8)
        packed |= std::uint64_t{static_cast<unsigned char>(*text++)} << shift;
      write(kind, packed);
      kind = abi::stream_value::more_text;
    } while (*text != '\0');
  }

 private:
  static constexpr abi::order relaxed = abi::order::relaxed;
  static constexpr abi::scope device = abi::scope::device;

  // `limit` if there is none. Looking first keeps the count from wrapping around.
  static std::uint32_t take_place(std::uint32_t& count, std::uint32_t limit, bool is_wanted) {
    const bool asks = __spoke_atomic_load_i32(&count, relaxed, device) < limit && is_wanted;
    const std::uint32_t place =
        __spoke_atomic_update_i32(&count, asks, abi::operation::add, relaxed, device);
    return asks && place < limit ? place : limit;
  }

  abi::stream_log* log_;
  abi::stream_state& state_;
};

}  // namespace sycl::detail
