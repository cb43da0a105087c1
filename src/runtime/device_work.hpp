// What a command puts on a stream.
#pragma once

#include <cstddef>
#include <span>
#include <variant>

#include <sycl/abi/memory.hpp>

#include "backend/stream.hpp"

namespace spoke::backend {
class native_memory;
}

namespace spoke::runtime {

// Planes of rows of bytes, each row contiguous.
struct byte_layout {
  std::size_t row_bytes = 0;
  std::size_t rows = 1;  // in each plane
  std::size_t planes = 1;
  std::size_t row_pitch = 0;
  std::size_t plane_pitch = 0;

  std::size_t bytes() const { return row_bytes * rows * planes; }
  std::size_t row_offset(std::size_t row) const {
    return row / rows * plane_pitch + row % rows * row_pitch;
  }
};

// Both are of the box's accessed part. Rows are as long as they can be.
byte_layout layout_of(const abi::box& box);
std::size_t first_byte_of(const abi::box& box);

struct region {
  std::byte* first = nullptr;
  byte_layout layout;
};

// `to` is at least as large as `from`.
struct copy_work {
  region to;
  region from;
};

struct fill_work {
  region to;
  std::span<const std::byte> pattern;
};

struct prefetch_work {
  const void* memory;
  std::size_t bytes;
};

// Unless `memory` is null, the kernel gets it as its closure, after `work.closure` has been stored
// there. The addresses of its device variables follow the closure, from a multiple of 8 bytes on.
struct indirect_launch {
  backend::launch work;
  void* memory;
  std::span<void* const> variables{};
};

// Between the host and memory that has no address.
struct opaque_copy_work {
  backend::native_memory* memory;
  std::size_t offset;
  std::byte* on_host;
  std::size_t bytes;
  bool to_host;
};

using device_work = std::variant<std::monostate, backend::launch, indirect_launch, copy_work,
                                 fill_work, prefetch_work, opaque_copy_work>;

// The closure or pattern that the work refers to but does not own; null if it has none.
std::span<const std::byte>* borrowed_bytes(device_work& work);

// Sets `last` to each ticket that the stream gives, so that it is right even after a failure.
void enqueue(backend::stream& stream, const device_work& work, backend::ticket& last);

}  // namespace spoke::runtime
