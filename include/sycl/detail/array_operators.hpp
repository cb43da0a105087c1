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

// A class derived from an array takes part as that array.
template <typename Array>
Array& base_array(const enable<Array>*);
template <typename T, typename = void>
struct as_operand {
  using type = T;
};
template <typename T>
struct as_operand<T, std::void_t<decltype(array_operators::base_array(std::declval<T*>()))>> {
  using type = std::remove_reference_t<decltype(array_operators::base_array(std::declval<T*>()))>;
};
template <typename T>
using operand = typename as_operand<std::remove_reference_t<T>>::type;

// So does a class that converts to the array beside it.
template <typename T, typename Other,
          bool = std::is_class_v<T> && !is_array<T> && (element_count<Other> > 1)>
struct beside {
  using type = T;
};
template <typename T, typename Other>
struct beside<T, Other, true>
    : std::conditional<std::is_convertible_v<const T&, value_of<Other>>, value_of<Other>, T> {};
template <typename T, typename Other>
using operand_beside = typename beside<operand<T>, operand<Other>>::type;

// What may stand on the left of an assignment.
template <typename T, int N>
vec<T, N>& assigned(vec<T, N>&);
template <typename T, std::size_t N>
marray<T, N>& assigned(marray<T, N>&);
template <typename Vec>
const swizzled_vec<Vec, true>& assigned(const swizzled_vec<Vec, true>&);
template <typename T>
using target = decltype(array_operators::assigned(std::declval<T>()));

// The plain array that an operator works on, if its elements have that operator.
#define SPOKE_ARRAY_OPERANDS(op)                                                          \
  typename Left = operand_beside<L, R>, typename Right = operand_beside<R, L>,            \
           typename Common = common<Left, Right>, only_if<Common::is_any_array> = 0,      \
           typename Array = typename Common::type, typename T = typename Common::element, \
           typename = decltype(std::declval<T>() op std::declval<T>())
#define SPOKE_ARRAY_RESULT(op, Result, finish)                           \
  const Left& x = left;                                                  \
  const Right& y = right;                                                \
  Result result{};                                                       \
  for (std::size_t i = 0; i < element_count<Array>; ++i)                 \
    result[i] = finish(static_cast<T>(detail::element_at(x, i))          \
                           op static_cast<T>(detail::element_at(y, i))); \
  return result

#define SPOKE_ARRAY_ARITHMETIC(op)                                                              \
  template <typename L, typename R, SPOKE_ARRAY_OPERANDS(op)>                                   \
  constexpr Array operator op(const L& left, const R& right) {                                  \
    SPOKE_ARRAY_RESULT(op, Array, static_cast<T>);                                              \
  }                                                                                             \
  template <typename L, typename R = value_of<operand<L>>, typename Target = target<L>,         \
            SPOKE_ARRAY_OPERANDS(op), only_if<std::is_same_v<Array, value_of<operand<L>>>> = 0> \
  constexpr Target operator op## = (L && left, const R& right) {                                \
    Target changed = left;                                                                      \
    return changed = array_operators::operator op(changed, right);                              \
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

#define SPOKE_ARRAY_COMPARISON(op)                                      \
  template <typename L, typename R, SPOKE_ARRAY_OPERANDS(op)>           \
  constexpr mask_of<Array> operator op(const L& left, const R& right) { \
    SPOKE_ARRAY_RESULT(op, mask_of<Array>, truth_in<Array>);            \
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
#undef SPOKE_ARRAY_RESULT
#undef SPOKE_ARRAY_OPERANDS

#define SPOKE_ARRAY_UNARY(op, Result, finish)                                                  \
  template <typename A, typename T = element_of<A>, typename = decltype(op std::declval<T>())> \
  constexpr Result<A> operator op(const enable<A>& array) {                                    \
    Result<A> result{};                                                                        \
    for (std::size_t i = 0; i < element_count<A>; ++i)                                         \
      result[i] = finish(op static_cast<T>(static_cast<const A&>(array)[i]));                  \
    return result;                                                                             \
  }
SPOKE_ARRAY_UNARY(+, value_of, static_cast<T>)
SPOKE_ARRAY_UNARY(-, value_of, static_cast<T>)
SPOKE_ARRAY_UNARY(~, value_of, static_cast<T>)
SPOKE_ARRAY_UNARY(!, mask_of, truth_in<A>)
#undef SPOKE_ARRAY_UNARY

template <typename A>
using if_counts = std::enable_if_t<!std::is_same_v<element_of<operand<A>>, bool>,
                                   decltype(std::declval<target<A>>() += 1)>;

#define SPOKE_ARRAY_STEP(op, assignment)                       \
  template <typename A, typename = if_counts<A>>               \
  constexpr target<A> operator op(A&& array) {                 \
    return static_cast<target<A>>(array) assignment 1;         \
  }                                                            \
  template <typename A, typename = if_counts<A>>               \
  constexpr value_of<operand<A>> operator op(A&& array, int) { \
    const value_of<operand<A>> before = array;                 \
    static_cast<target<A>>(array) assignment 1;                \
    return before;                                             \
  }
SPOKE_ARRAY_STEP(++, +=)
SPOKE_ARRAY_STEP(--, -=)
#undef SPOKE_ARRAY_STEP

}  // namespace sycl::detail::array_operators
