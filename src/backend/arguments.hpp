// The closure of a kernel that takes a list of parameters, as one made from a native handle does.
// It is an `argument_list`, then its `packed_argument`s, then the bytes of their values.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace spoke::backend {

enum class argument_kind : std::uint32_t {
  value,
  pointer,  // USM, or null
  buffer,   // the address of an accessor's first element
  local_memory
};

struct argument_list {
  std::array<std::uint64_t, 3> global_offset;  // by axis
  std::uint32_t dimensions;
  std::uint32_t has_local_size;
  std::uint64_t count;
};

struct packed_argument {
  void* address;            // of a pointer or a buffer
  std::uintptr_t reserved;  // the runtime fills both in, as it does the start of an accessor
  std::uint32_t index;
  argument_kind kind;
  std::uint64_t bytes;         // of a value or of local memory
  std::uint64_t value_offset;  // from the start of the closure
};

// A closure may have been copied to any address, so both read it as bytes.
inline argument_list list_in(std::span<const std::byte> closure) {
  argument_list list{};
  std::memcpy(&list, closure.data(), sizeof list);
  return list;
}

inline constexpr std::size_t offset_of_argument(std::size_t position) {
  return sizeof(argument_list) + position * sizeof(packed_argument);
}

inline packed_argument argument_in(std::span<const std::byte> closure, std::size_t position) {
  packed_argument argument{};
  std::memcpy(&argument, closure.data() + offset_of_argument(position), sizeof argument);
  return argument;
}

}  // namespace spoke::backend
