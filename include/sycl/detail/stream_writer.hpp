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

    const bool is_favoured = state_.statement - 1 < log_->last_favoured_statement;
    const std::uint32_t limit = is_favoured ? log_->capacity_with_reserve : log_->capacity;
    // Looking first keeps the count from wrapping around.
    const bool has_room = __spoke_atomic_load_i32(&log_->reserved, relaxed, device) < limit;
    const std::uint32_t place =
        __spoke_atomic_update_i32(&log_->reserved, has_room, abi::operation::add, relaxed, device);

    // What has no place goes to a spare record: branches here would slow every kernel's compiler.
    auto* records = reinterpret_cast<abi::stream_record*>(log_ + 1);
    const std::uint32_t spare = log_->capacity_with_reserve;
    const bool fits = has_room && place < limit;
    const std::uint32_t open = state_.statement;
    const std::uint32_t statement = fits && open == 0 ? place + 1 : open;
    state_.statement = statement;
    records[fits ? place : spare] = {statement, format, value};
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

  abi::stream_log* log_;
  abi::stream_state& state_;
};

}  // namespace sycl::detail
