// Moves and combines values of any type within a group, using the built-ins where they apply.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include <sycl/detail/builtin_operation.hpp>
#include <sycl/detail/shuffle.hpp>
#include <sycl/group.hpp>

namespace sycl::detail {

struct shuffle_word_among {
  std::uint64_t lanes;
  std::uint32_t source;
  std::uint32_t operator()(std::uint32_t word) const {
    return __spoke_shuffle_among(lanes, word, source);
  }
  std::uint64_t operator()(std::uint64_t word) const {
    const std::uint64_t high = (*this)(static_cast<std::uint32_t>(word >> 32U));
    return high << 32U | (*this)(static_cast<std::uint32_t>(word));
  }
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

// `g` is a sub-group or a part of one.
template <typename Group, typename T>
T shuffle_in([[maybe_unused]] const Group& g, const T& value, std::uint32_t member) {
  if constexpr (is_partial_group<Group>)
    return detail::move_words(value, shuffle_word_among{g.lanes(), g.lane_of(member)});
  else
    return detail::shuffle(value, member);
}

template <memory_scope Scope, typename T>
T broadcast(const T& value, std::size_t source) {
  return detail::move_words(value, broadcast_word<Scope>{static_cast<std::uint32_t>(source)});
}

template <typename Group, typename T>
T broadcast_in([[maybe_unused]] const Group& g, const T& value, std::size_t member) {
  if constexpr (is_partial_group<Group>)
    return detail::shuffle_in(g, value, static_cast<std::uint32_t>(member));
  else
    return detail::broadcast<Group::fence_scope>(value, member);
}

template <typename Group, typename Operation, typename T>
inline constexpr bool is_built_in_for = is_built_in<Operation, T> && !is_partial_group<Group>;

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

// The members of `g` that are in the caller's sub-group.
template <typename Group>
auto near_members([[maybe_unused]] const Group& g) {
  if constexpr (is_partial_group<Group>)
    return g;
  else
    return sub_group(in_kernel{});
}

template <typename Group, typename T, typename Operation>
T scan_sub_group(const Group& g, T x, const Operation& operation) {
  const std::uint32_t lane = g.get_local_linear_id();
  std::uint32_t width = __spoke_sub_group_max_size();
  if constexpr (is_partial_group<Group>) width = Group::most_members();
  for (std::uint32_t distance = 1; distance < width; distance *= 2) {
    const bool has_partner = lane >= distance;
    const T earlier = detail::shuffle_in(g, x, has_partner ? lane - distance : lane);
    if (has_partner) x = static_cast<T>(operation(earlier, x));
  }
  return x;
}

// Combines the values of the members before the caller, in order, with any operation.
template <typename Group, typename T, typename Operation>
std::optional<T> combine_earlier(const Group& g, const T& x, const Operation& operation) {
  constexpr memory_scope scope = Group::fence_scope;
  const over_optionals<T, const Operation&> combine{operation};
  const auto near = detail::near_members(g);
  const std::uint32_t lane = near.get_local_linear_id();
  const T inclusive = detail::scan_sub_group(near, x, operation);
  const T previous = detail::shuffle_in(near, inclusive, lane == 0 ? 0 : lane - 1);

  std::optional<T> earlier;
  if constexpr (scope == memory_scope::work_group) {
    const std::uint32_t width = __spoke_sub_group_max_size();
    for (std::uint32_t next = 1; next * width < local_linear_size(); ++next) {
      const T total = detail::broadcast<scope>(inclusive, next * width - 1);
      if (__spoke_sub_group_id() >= next) earlier = combine(earlier, total);
    }
  }
  return lane == 0 ? earlier : combine(earlier, previous);
}

}  // namespace sycl::detail
