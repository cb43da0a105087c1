// Functions that every member of a group calls with a value of its own.
#pragma once

#include <cstdint>
#include <optional>

#include <sycl/detail/collectives.hpp>
#include <sycl/functional.hpp>
#include <sycl/group.hpp>

namespace sycl {

template <typename Group, typename T, detail::if_group<Group> = 0>
T group_broadcast(Group g, T x, typename Group::linear_id_type local_linear_id = 0) {
  return detail::broadcast_in(g, x, local_linear_id);
}

template <typename Group, typename T, detail::if_group<Group> = 0>
T group_broadcast(Group g, T x, typename Group::id_type local_id) {
  return detail::broadcast_in(g, x, detail::linear_index(local_id, g.get_local_range()));
}

template <typename Group, typename T, detail::if_sub_group<Group> = 0>
T select_from_group(Group g, T x, sub_group::id_type remote_local_id) {
  return detail::shuffle_in(g, x, static_cast<std::uint32_t>(remote_local_id[0]));
}

template <typename Group, typename T, detail::if_sub_group<Group> = 0>
T shift_group_left(Group g, T x, sub_group::linear_id_type delta = 1) {
  return detail::shuffle_in(g, x, g.get_local_linear_id() + delta);
}

template <typename Group, typename T, detail::if_sub_group<Group> = 0>
T shift_group_right(Group g, T x, sub_group::linear_id_type delta = 1) {
  return detail::shuffle_in(g, x, g.get_local_linear_id() - delta);
}

template <typename Group, typename T, detail::if_sub_group<Group> = 0>
T permute_group_by_xor(Group g, T x, sub_group::linear_id_type mask) {
  return detail::shuffle_in(g, x, g.get_local_linear_id() ^ mask);
}

template <typename Group, detail::if_group<Group> = 0>
bool any_of_group([[maybe_unused]] Group g, bool predicate) {
  if constexpr (detail::is_partial_group<Group>)
    return detail::broadcast_in(g, detail::scan_sub_group(g, predicate, logical_or<>()),
                                g.get_local_linear_range() - 1);
  else if constexpr (Group::fence_scope == memory_scope::sub_group)
    return __spoke_ballot(predicate) != 0;
  else
    return __spoke_reduce_i32(spoke::abi::scope::work_group, predicate,
                              spoke::abi::operation::bit_or) != 0;
}

template <typename Group, detail::if_group<Group> = 0>
bool all_of_group(Group g, bool predicate) {
  return !sycl::any_of_group(g, !predicate);
}

template <typename Group, detail::if_group<Group> = 0>
bool none_of_group(Group g, bool predicate) {
  return !sycl::any_of_group(g, predicate);
}

#define SPOKE_VOTE_WITH_PREDICATE(name)                                                  \
  template <typename Group, typename T, typename Predicate, detail::if_group<Group> = 0> \
  bool name(Group g, T x, Predicate predicate) {                                         \
    return sycl::name(g, static_cast<bool>(predicate(x)));                               \
  }
SPOKE_VOTE_WITH_PREDICATE(any_of_group)
SPOKE_VOTE_WITH_PREDICATE(all_of_group)
SPOKE_VOTE_WITH_PREDICATE(none_of_group)
#undef SPOKE_VOTE_WITH_PREDICATE

template <typename Group, typename T, typename BinaryOperation, detail::if_group<Group> = 0>
T inclusive_scan_over_group([[maybe_unused]] Group g, T x, BinaryOperation operation) {
  if constexpr (detail::is_built_in_for<Group, BinaryOperation, T>) {
    return detail::builtin_collective<detail::collective::inclusive_scan, Group::fence_scope,
                                      detail::operation_on<BinaryOperation, T>>(x);
  } else {
    const std::optional<T> earlier = detail::combine_earlier(g, x, operation);
    return earlier ? static_cast<T>(operation(*earlier, x)) : x;
  }
}

template <typename Group, typename V, typename T, typename BinaryOperation,
          detail::if_group<Group> = 0>
T inclusive_scan_over_group(Group g, V x, BinaryOperation operation, T init) {
  return static_cast<T>(
      operation(init, sycl::inclusive_scan_over_group(g, static_cast<T>(x), operation)));
}

template <typename Group, typename V, typename T, typename BinaryOperation,
          detail::if_group<Group> = 0>
T exclusive_scan_over_group(Group g, V x, T init, BinaryOperation operation) {
  if constexpr (detail::is_built_in_for<Group, BinaryOperation, T>) {
    const T earlier =
        detail::builtin_collective<detail::collective::exclusive_scan, Group::fence_scope,
                                   detail::operation_on<BinaryOperation, T>>(static_cast<T>(x));
    return g.leader() ? init : static_cast<T>(operation(init, earlier));
  } else {
    const std::optional<T> earlier = detail::combine_earlier(g, static_cast<T>(x), operation);
    return earlier ? static_cast<T>(operation(init, *earlier)) : init;
  }
}

template <typename Group, typename T, typename BinaryOperation, detail::if_group<Group> = 0>
T exclusive_scan_over_group(Group g, T x, BinaryOperation operation) {
  static_assert(has_known_identity_v<BinaryOperation, T>,
                "this operation has no known identity, so the scan needs an initial value");
  // A narrower type's identity is not that of the 32 bits in which it travels.
  if constexpr (detail::is_built_in_for<Group, BinaryOperation, T> &&
                sizeof(detail::element_of<T>) >= 4)
    return detail::builtin_collective<detail::collective::exclusive_scan, Group::fence_scope,
                                      detail::operation_on<BinaryOperation, T>>(x);
  else
    return sycl::exclusive_scan_over_group(g, x, known_identity_v<BinaryOperation, T>, operation);
}

template <typename Group, typename T, typename BinaryOperation, detail::if_group<Group> = 0>
T reduce_over_group(Group g, T x, BinaryOperation operation) {
  if constexpr (detail::is_built_in_for<Group, BinaryOperation, T>)
    return detail::builtin_collective<detail::collective::reduce, Group::fence_scope,
                                      detail::operation_on<BinaryOperation, T>>(x);
  else
    return sycl::group_broadcast(g, sycl::inclusive_scan_over_group(g, x, operation),
                                 g.get_local_linear_range() - 1);
}

template <typename Group, typename V, typename T, typename BinaryOperation,
          detail::if_group<Group> = 0>
T reduce_over_group(Group g, V x, T init, BinaryOperation operation) {
  return static_cast<T>(operation(init, sycl::reduce_over_group(g, static_cast<T>(x), operation)));
}

}  // namespace sycl
