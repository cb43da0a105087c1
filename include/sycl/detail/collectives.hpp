// Moves and combines values of any type within a group, using the built-ins where they apply.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include <sycl/detail/builtin_operation.hpp>
#include <sycl/group.hpp>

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

template <memory_scope Scope>
struct broadcast_word {
  static constexpr spoke::abi::scope scope = to_abi(Scope);
  std::uint32_t source;
  std::uint32_t operator()(std::uint32_t word) const {
    return __spoke_broadcast_i32(scope, word, source);
  }
  std::uint64_t operator()(std::uint64_t word) const {
    return __spoke_broadcast_i64(scope, word, source);
  }
};

template <typename T>
T shuffle(const T& value, std::uint32_t source) {
  return detail::move_words(value, shuffle_word{source});
}

template <memory_scope Scope, typename T>
T broadcast(const T& value, std::size_t source) {
  return detail::move_words(value, broadcast_word<Scope>{static_cast<std::uint32_t>(source)});
}

enum class collective { reduce, inclusive_scan, exclusive_scan };

// Small integers and halves travel as 32 bits.
template <collective Which, memory_scope Scope, known_operation Known, typename T>
T builtin_collective(const T& x) {
  if constexpr (is_array<T>) {
    return map_elements<T>(builtin_collective<Which, Scope, Known, element_of<T>>, x);
  } else {
    constexpr spoke::abi::scope scope = to_abi(Scope);
    constexpr spoke::abi::operation operation = builtin_operation<T>(Known);
#define SPOKE_CALL_COLLECTIVE(suffix)                                            \
  if constexpr (Which == collective::reduce)                                     \
    return static_cast<T>(__spoke_reduce_##suffix(scope, x, operation));         \
  else if constexpr (Which == collective::inclusive_scan)                        \
    return static_cast<T>(__spoke_inclusive_scan_##suffix(scope, x, operation)); \
  else                                                                           \
    return static_cast<T>(__spoke_exclusive_scan_##suffix(scope, x, operation))
    if constexpr (std::is_same_v<T, double>) {
      SPOKE_CALL_COLLECTIVE(f64);
    } else if constexpr (is_real<T>) {
      SPOKE_CALL_COLLECTIVE(f32);
    } else if constexpr (sizeof(T) == 8) {
      SPOKE_CALL_COLLECTIVE(i64);
    } else {
      SPOKE_CALL_COLLECTIVE(i32);
    }
#undef SPOKE_CALL_COLLECTIVE
  }
}

// Gives any operation an identity: the absent value.
template <typename T, typename Operation>
struct over_optionals {
  Operation operation;
  std::optional<T> operator()(const std::optional<T>& x, const std::optional<T>& y) const {
    if (!x) return y;
    if (!y) return x;
    return static_cast<T>(operation(*x, *y));
  }
};

template <typename T, typename Operation>
T scan_sub_group(T x, const Operation& operation) {
  const std::uint32_t lane = __spoke_sub_group_local_id();
  for (std::uint32_t distance = 1; distance < __spoke_sub_group_max_size(); distance *= 2) {
    const bool has_partner = lane >= distance;
    const T earlier = detail::shuffle(x, has_partner ? lane - distance : lane);
    if (has_partner) x = static_cast<T>(operation(earlier, x));
  }
  return x;
}

// Combines the values of the members before the caller, in order, with any operation.
template <memory_scope Scope, typename T, typename Operation>
std::optional<T> combine_earlier(const T& x, const Operation& operation) {
  const over_optionals<T, const Operation&> combine{operation};
  const std::uint32_t lane = __spoke_sub_group_local_id();
  const T inclusive = detail::scan_sub_group(x, operation);
  const T previous = detail::shuffle(inclusive, lane == 0 ? 0 : lane - 1);

  std::optional<T> earlier;
  if constexpr (Scope == memory_scope::work_group) {
    const std::uint32_t width = __spoke_sub_group_max_size();
    for (std::uint32_t next = 1; next * width < local_linear_size(); ++next) {
      const T total = detail::broadcast<Scope>(inclusive, next * width - 1);
      if (__spoke_sub_group_id() >= next) earlier = combine(earlier, total);
    }
  }
  return lane == 0 ? earlier : combine(earlier, previous);
}

}  // namespace sycl::detail
