// Storage for a stream's unfinished commands, in the order of their tickets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "backend/stream.hpp"

namespace spoke::cpu {

// One thread at a time reserves. Any may look up a record that has been published to it.
class command_ring {
 public:
  static constexpr std::size_t max_records = 4096;
  static constexpr std::size_t record_alignment = 64;

  // Room for the record of ticket `next`, where those up to `finished` are no longer needed. Null
  // if more must finish first, which is never so once all have.
  std::byte* reserve(std::size_t bytes, backend::ticket next, backend::ticket finished);

  std::byte* at(backend::ticket position) const {
    return lines_[starts_[position % max_records]].bytes;
  }

 private:
  struct alignas(record_alignment) line {
    std::byte bytes[record_alignment];
  };

  std::unique_ptr<line[]> lines_;
  std::unique_ptr<std::size_t[]> starts_;
  std::size_t capacity_ = 0;
  std::size_t head_ = 0;
};

}  // namespace spoke::cpu
