// What a sycl::stream leaves in device memory. Kernels log raw values, and the host formats them.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/abi/memory.hpp>

namespace spoke::abi {

enum class stream_value : std::uint32_t {
  text,       // up to eight characters, the first in the low byte
  more_text,  // the next eight of the same string
  character,
  boolean,
  pointer,
  int8,
  int16,
  int32,
  int64,
  uint64,
  float16,  // this and the next two are bit patterns
  float32,
  float64
};

// A field of `stream_record::format`.
struct stream_field {
  unsigned shift;
  unsigned bits;

  constexpr std::uint32_t largest() const noexcept { return (1U << bits) - 1; }
  constexpr std::uint32_t mask() const noexcept { return largest() << shift; }
  constexpr std::uint32_t of(std::uint32_t format) const noexcept {
    return format >> shift & largest();
  }
};

namespace stream_format {
inline constexpr stream_field value{0, 4};     // a stream_value
inline constexpr stream_field base{4, 2};      // decimal, hexadecimal, octal
inline constexpr stream_field notation{6, 2};  // default, fixed, scientific, hexadecimal
inline constexpr stream_field show_base{8, 1};
inline constexpr stream_field show_plus{9, 1};
inline constexpr stream_field follows_setw{10, 1};
inline constexpr stream_field cut{11, 1};  // in a statement's first record: a later one is missing
inline constexpr stream_field width{12, 10};
inline constexpr stream_field precision{22, 10};  // plus one; 0 is the default
}  // namespace stream_format

// A statement is what one work-item writes between two flushes. Each record gives at least one
// character, so a log with as many records as the stream has bytes holds all that it must.
struct stream_record {
  std::uint32_t statement;  // the number of its first record, from 1
  std::uint32_t format;
  std::uint64_t value;
};

// Records follow it. Past `capacity` lies a reserve that only the first few statements may use, so
// that some end up whole even if thousands of work-items fill the log with their first values.
struct alignas(stream_record) stream_log {
  std::uint32_t reserved = 0;  // records asked for, which may be more than there are
  std::uint32_t capacity = 0;
  std::uint32_t capacity_with_reserve = 0;
  std::uint32_t last_favoured_statement = 0;
  std::uint32_t state_index = 0;  // among the kernel's streams
  std::uint32_t reserved_in_reserve = 0;
};

// A work-item's state for one stream, in `__spoke_item_memory`.
struct stream_state {
  std::uint32_t statement;  // 0 before its first record
  std::uint32_t format;
};

inline constexpr std::size_t max_streams_in_kernel = 16;

// In a kernel's closure, the runtime sets the slot's data to the `stream_log`.
SPOKE_EXPORT accessor_slot create_stream(std::size_t total_bytes, std::size_t item_bytes,
                                         const properties&);

}  // namespace spoke::abi
