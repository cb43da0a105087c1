// Algorithms over a range in memory that the members of a group share out.
#pragma once

#include <cstddef>
#include <iterator>
#include <optional>
#include <type_traits>

#include <sycl/group_algorithms.hpp>

namespace sycl {
namespace detail {

template <typename Pointer>
using pointee = std::remove_cv_t<typename std::iterator_traits<Pointer>::value_type>;

// Calls `visit` with the caller's share of the elements. All members make the same number of trips.
template <typename Group, typename Pointer, typename Visit>
void visit_share(Group g, Pointer first, Pointer last, Visit visit) {
  group_barrier(g);  // other members may have just written them
  const std::ptrdiff_t count = last - first;
  const auto members = static_cast<std::ptrdiff_t>(g.get_local_linear_range());
  const auto member = static_cast<std::ptrdiff_t>(g.get_local_linear_id());
  for (std::ptrdiff_t start = 0; start < count; start += members)
    if (start + member < count) visit(first[start + member]);
}

// Absent if the range is empty.
template <typename T, typename Group, typename Pointer, typename Operation>
std::optional<T> reduce_range(Group g, Pointer first, Pointer last, Operation operation) {
  if constexpr (has_known_identity_v<Operation, T>) {
    T own = known_identity_v<Operation, T>;
    detail::visit_share(g, first, last, [&](const auto& x) {
      own = static_cast<T>(operation(own, static_cast<T>(x)));
    });
    return sycl::reduce_over_group(g, own, operation);
  } else {
    const over_optionals<T, Operation> combine{operation};
    std::optional<T> own;
    detail::visit_share(g, first, last,
                        [&](const auto& x) { own = combine(own, static_cast<T>(x)); });
    return sycl::reduce_over_group(g, own, combine);
  }
}

template <bool Inclusive, typename Group, typename In, typename Out, typename T, typename Operation>
Out scan_range(Group g, In first, In last, Out result, T carry, Operation operation) {
  group_barrier(g);
  const std::ptrdiff_t count = last - first;
  const auto members = static_cast<std::ptrdiff_t>(g.get_local_linear_range());
  for (std::ptrdiff_t start = 0; start < count; start += members) {
    const std::ptrdiff_t i = start + static_cast<std::ptrdiff_t>(g.get_local_linear_id());
    // What members past the end pass reaches no result.
    const T x = i < count ? static_cast<T>(first[i]) : carry;
    const T exclusive = sycl::exclusive_scan_over_group(g, x, carry, operation);
    const auto inclusive = static_cast<T>(operation(exclusive, x));
    if (i < count) result[i] = Inclusive ? inclusive : exclusive;
    carry = detail::broadcast_in(g, inclusive, members - 1);
  }
  group_barrier(g);
  return result + count;
}

}  // namespace detail

template <typename Group, typename Ptr, typename Predicate, detail::if_group<Group> = 0>
bool joint_any_of(Group g, Ptr first, Ptr last, Predicate predicate) {
  bool found = false;
  detail::visit_share(g, first, last, [&](auto&& x) { found |= static_cast<bool>(predicate(x)); });
  return sycl::any_of_group(g, found);
}

template <typename Group, typename Ptr, typename Predicate, detail::if_group<Group> = 0>
bool joint_all_of(Group g, Ptr first, Ptr last, Predicate predicate) {
  return !sycl::joint_any_of(g, first, last, [&](auto&& x) { return !predicate(x); });
}

template <typename Group, typename Ptr, typename Predicate, detail::if_group<Group> = 0>
bool joint_none_of(Group g, Ptr first, Ptr last, Predicate predicate) {
  return !sycl::joint_any_of(g, first, last, predicate);
}

template <typename Group, typename Ptr, typename BinaryOperation, detail::if_group<Group> = 0>
detail::pointee<Ptr> joint_reduce(Group g, Ptr first, Ptr last, BinaryOperation operation) {
  using T = detail::pointee<Ptr>;
  return detail::reduce_range<T>(g, first, last, operation).value_or(T());
}

template <typename Group, typename Ptr, typename T, typename BinaryOperation,
          detail::if_group<Group> = 0>
T joint_reduce(Group g, Ptr first, Ptr last, T init, BinaryOperation operation) {
  const std::optional<T> total = detail::reduce_range<T>(g, first, last, operation);
  return total ? static_cast<T>(operation(init, *total)) : init;
}

template <typename Group, typename InPtr, typename OutPtr, typename T, typename BinaryOperation,
          detail::if_group<Group> = 0>
OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result, T init,
                            BinaryOperation operation) {
  return detail::scan_range<false>(g, first, last, result, init, operation);
}

template <typename Group, typename InPtr, typename OutPtr, typename BinaryOperation,
          detail::if_group<Group> = 0>
OutPtr joint_exclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                            BinaryOperation operation) {
  return detail::scan_range<false>(g, first, last, result,
                                   known_identity_v<BinaryOperation, detail::pointee<OutPtr>>,
                                   operation);
}

template <typename Group, typename InPtr, typename OutPtr, typename T, typename BinaryOperation,
          detail::if_group<Group> = 0>
OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                            BinaryOperation operation, T init) {
  return detail::scan_range<true>(g, first, last, result, init, operation);
}

template <typename Group, typename InPtr, typename OutPtr, typename BinaryOperation,
          detail::if_group<Group> = 0>
OutPtr joint_inclusive_scan(Group g, InPtr first, InPtr last, OutPtr result,
                            BinaryOperation operation) {
  using T = detail::pointee<OutPtr>;
  if constexpr (has_known_identity_v<BinaryOperation, T>) {
    return detail::scan_range<true>(g, first, last, result, known_identity_v<BinaryOperation, T>,
                                    operation);
  } else {
    if (first == last) return result;
    group_barrier(g);
    const auto head = static_cast<T>(*first);
    const OutPtr end = detail::scan_range<true>(g, first + 1, last, result + 1, head, operation);
    if (g.leader()) *result = head;
    group_barrier(g);
    return end;
  }
}

}  // namespace sycl
