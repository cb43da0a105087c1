// The operators of `vec`, its swizzles and `marray`. They are declared once, in a namespace that
// argument-dependent lookup searches only for those types.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/detail/elementwise.hpp>

namespace sycl::detail::array_operators {

// A base class. Each array has its own, so that nesting them adds no padding.
template <typename Array>
struct enable {};

// The plain array that an operator works on, if its elements have that operator.
#define SPOKE_ARRAY_OPERANDS(op, L, R)                                             \
  typename Common = common<L, R>, only_if<Common::is_any_array> = 0,               \
           typename Array = typename Common::type, typename T = element_of<Array>, \
           typename = decltype(std::declval<T>() op std::declval<T>())

#define SPOKE_ARRAY_ARITHMETIC(op)                                                     \
  template <typename L, typename R, SPOKE_ARRAY_OPERANDS(op, L, R)>                    \
  constexpr Array operator op(const L& left, const R& right) {                         \
    Array result{};                                                                    \
    for (std::size_t i = 0; i < element_count<Array>; ++i)                             \
      result[i] = static_cast<T>(static_cast<T>(detail::element_at(left, i))           \
                                     op static_cast<T>(detail::element_at(right, i))); \
    return result;                                                                     \
  }                                                                                    \
  template <typename L, typename R, only_if<is_array<std::decay_t<L>>> = 0,            \
            SPOKE_ARRAY_OPERANDS(op, std::decay_t<L>, R)>                              \
  constexpr L&& operator op## = (L && left, const R& right) {                          \
    left = left op right;                                                              \
    return static_cast<L&&>(left);                                                     \
  }
SPOKE_ARRAY_ARITHMETIC(+)
SPOKE_ARRAY_ARITHMETIC(-)
SPOKE_ARRAY_ARITHMETIC(*)
SPOKE_ARRAY_ARITHMETIC(/)
SPOKE_ARRAY_ARITHMETIC(%)
SPOKE_ARRAY_ARITHMETIC(&)
SPOKE_ARRAY_ARITHMETIC(|)
SPOKE_ARRAY_ARITHMETIC(^)
SPOKE_ARRAY_ARITHMETIC(<<)
SPOKE_ARRAY_ARITHMETIC(>>)
#undef SPOKE_ARRAY_ARITHMETIC

#define SPOKE_ARRAY_COMPARISON(op)                                                      \
  template <typename L, typename R, SPOKE_ARRAY_OPERANDS(op, L, R)>                     \
  constexpr mask_of<Array> operator op(const L& left, const R& right) {                 \
    mask_of<Array> result{};                                                            \
    for (std::size_t i = 0; i < element_count<Array>; ++i)                              \
      result[i] = truth_in<Array>(static_cast<T>(detail::element_at(left, i))           \
                                      op static_cast<T>(detail::element_at(right, i))); \
    return result;                                                                      \
  }
SPOKE_ARRAY_COMPARISON(==)
SPOKE_ARRAY_COMPARISON(!=)
SPOKE_ARRAY_COMPARISON(<)
SPOKE_ARRAY_COMPARISON(>)
SPOKE_ARRAY_COMPARISON(<=)
SPOKE_ARRAY_COMPARISON(>=)
SPOKE_ARRAY_COMPARISON(&&)
SPOKE_ARRAY_COMPARISON(||)
#undef SPOKE_ARRAY_COMPARISON
#undef SPOKE_ARRAY_OPERANDS

template <typename A, only_if<is_array<A>> = 0>
constexpr value_of<A> operator+(const A& array) {
  return array;
}

template <typename A, only_if<is_array<A>> = 0>
constexpr value_of<A> operator-(const A& array) {
  return map_elements<value_of<A>>([](auto x) { return -x; }, array);
}

template <typename A, only_if<is_array<A>> = 0, typename = decltype(~element_of<A>())>
constexpr value_of<A> operator~(const A& array) {
  if constexpr (std::is_same_v<element_of<A>, bool>)
    return array ^ true;
  else
    return map_elements<value_of<A>>([](auto x) { return ~x; }, array);
}

template <typename A, only_if<is_array<A>> = 0>
constexpr mask_of<A> operator!(const A& array) {
  return array == element_of<A>();
}

#define SPOKE_ARRAY_STEP(op, assignment)                            \
  template <typename A, only_if<is_array<std::decay_t<A>>> = 0>     \
  constexpr A&& operator op(A&& array) {                            \
    return static_cast<A&&>(array) assignment 1;                    \
  }                                                                 \
  template <typename A, only_if<is_array<std::decay_t<A>>> = 0>     \
  constexpr value_of<std::decay_t<A>> operator op(A&& array, int) { \
    const value_of<std::decay_t<A>> before = array;                 \
    array assignment 1;                                             \
    return before;                                                  \
  }
SPOKE_ARRAY_STEP(++, +=)
SPOKE_ARRAY_STEP(--, -=)
#undef SPOKE_ARRAY_STEP

}  // namespace sycl::detail::array_operators
