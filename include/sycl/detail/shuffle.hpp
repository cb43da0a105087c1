// Moves a value of any type between the members of a sub-group.
#pragma once

#include <cstdint>
#include <type_traits>

#include <sycl/abi/builtins.hpp>

namespace sycl::detail {

// Applies `move` to each word of `value`.
template <typename T, typename Move>
T move_words(T value, Move move) {
  using word =
      std::conditional_t<sizeof(T) % 8 == 0 && alignof(T) >= 8, std::uint64_t, std::uint32_t>;
  word words[(sizeof(T) + sizeof(word) - 1) / sizeof(word)] = {};
  __builtin_memcpy(words, static_cast<const void*>(&value), sizeof(T));
  for (word& each : words) each = move(each);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

struct shuffle_word {
  std::uint32_t source;
  std::uint32_t operator()(std::uint32_t word) const { return __spoke_shuffle_i32(word, source); }
  std::uint64_t operator()(std::uint64_t word) const { return __spoke_shuffle_i64(word, source); }
};

template <typename T>
T shuffle(const T& value, std::uint32_t source) {
  return detail::move_words(value, shuffle_word{source});
}

}  // namespace sycl::detail
