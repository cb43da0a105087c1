// Function objects and their identities.
#pragma once

#include <functional>
#include <limits>
#include <type_traits>

#include <sycl/detail/elementwise.hpp>

namespace sycl {

// The same entities as the standard library's, so that either spelling takes the fast paths.
using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::multiplies;
using std::plus;

// Unlike the standard library's, these return a `T`.
#define SPOKE_LOGICAL_OPERATION(name, op)                                                   \
  template <typename T = void>                                                              \
  struct name {                                                                             \
    constexpr T operator()(const T& x, const T& y) const { return static_cast<T>(x op y); } \
  };                                                                                        \
  template <>                                                                               \
  struct name<void> : std::name<> {};
SPOKE_LOGICAL_OPERATION(logical_and, &&)
SPOKE_LOGICAL_OPERATION(logical_or, ||)
#undef SPOKE_LOGICAL_OPERATION

namespace detail {

template <typename T>
constexpr T smaller(const T& x, const T& y) {
  if constexpr (is_array<T>)
    return map_elements<T>(smaller<element_of<T>>, x, y);
  else
    return y < x ? y : x;
}

template <typename T>
constexpr T larger(const T& x, const T& y) {
  if constexpr (is_array<T>)
    return map_elements<T>(larger<element_of<T>>, x, y);
  else
    return x < y ? y : x;
}

}  // namespace detail

template <typename T = void>
struct minimum {
  constexpr T operator()(const T& x, const T& y) const { return detail::smaller(x, y); }
};

template <>
struct minimum<void> {
  using is_transparent = void;
  template <typename T, typename U>
  constexpr std::common_type_t<T, U> operator()(const T& x, const U& y) const {
    return detail::smaller<std::common_type_t<T, U>>(x, y);
  }
};

template <typename T = void>
struct maximum {
  constexpr T operator()(const T& x, const T& y) const { return detail::larger(x, y); }
};

template <>
struct maximum<void> {
  using is_transparent = void;
  template <typename T, typename U>
  constexpr std::common_type_t<T, U> operator()(const T& x, const U& y) const {
    return detail::larger<std::common_type_t<T, U>>(x, y);
  }
};

namespace detail {

enum class known_operation {
  none,
  plus,
  multiplies,
  minimum,
  maximum,
  bit_and,
  bit_or,
  bit_xor,
  logical_and,
  logical_or
};

// Which function object `Operation` is, if it takes `T` without converting it.
template <typename Operation, typename T>
inline constexpr known_operation operation_on = known_operation::none;
#define SPOKE_KNOWN_OPERATION(name)                           \
  template <typename U, typename T>                           \
  inline constexpr known_operation operation_on<name<U>, T> = \
      std::is_void_v<U> || std::is_same_v<U, T> ? known_operation::name : known_operation::none;
SPOKE_KNOWN_OPERATION(plus)
SPOKE_KNOWN_OPERATION(multiplies)
SPOKE_KNOWN_OPERATION(minimum)
SPOKE_KNOWN_OPERATION(maximum)
SPOKE_KNOWN_OPERATION(bit_and)
SPOKE_KNOWN_OPERATION(bit_or)
SPOKE_KNOWN_OPERATION(bit_xor)
SPOKE_KNOWN_OPERATION(logical_and)
SPOKE_KNOWN_OPERATION(logical_or)
#undef SPOKE_KNOWN_OPERATION
template <typename U, typename T>
inline constexpr known_operation operation_on<std::logical_and<U>, T> =
    operation_on<logical_and<U>, T>;
template <typename U, typename T>
inline constexpr known_operation operation_on<std::logical_or<U>, T> =
    operation_on<logical_or<U>, T>;

template <typename Scalar>
constexpr bool has_identity(known_operation operation) {
  if (operation >= known_operation::logical_and) return std::is_same_v<Scalar, bool>;
  if (operation >= known_operation::bit_and) return std::is_integral_v<Scalar>;
  return operation != known_operation::none && is_number<Scalar>;
}

template <typename Scalar>
constexpr Scalar identity_of(known_operation operation) {
  using limits = std::numeric_limits<Scalar>;
  switch (operation) {
    case known_operation::multiplies:
    case known_operation::logical_and:
      return static_cast<Scalar>(1);
    case known_operation::minimum:
      return limits::has_infinity ? limits::infinity() : limits::max();
    case known_operation::maximum:
      return limits::has_infinity ? static_cast<Scalar>(-limits::infinity()) : limits::lowest();
    case known_operation::bit_and:
      return static_cast<Scalar>(-1);
    default:
      return Scalar();
  }
}

template <known_operation Operation, typename T, bool = has_identity<element_of<T>>(Operation)>
struct identity_member {};
template <known_operation Operation, typename T>
struct identity_member<Operation, T, true> {
  static constexpr T value = T(identity_of<element_of<T>>(Operation));
};

template <typename Operation, typename T>
inline constexpr known_operation plain_operation_on =
    operation_on<std::decay_t<Operation>, std::decay_t<T>>;

}  // namespace detail

template <typename BinaryOperation, typename AccumulatorT>
struct has_known_identity
    : std::bool_constant<detail::has_identity<detail::element_of<std::decay_t<AccumulatorT>>>(
          detail::plain_operation_on<BinaryOperation, AccumulatorT>)> {};

template <typename BinaryOperation, typename AccumulatorT>
struct known_identity
    : detail::identity_member<detail::plain_operation_on<BinaryOperation, AccumulatorT>,
                              std::decay_t<AccumulatorT>> {};

template <typename BinaryOperation, typename AccumulatorT>
inline constexpr bool has_known_identity_v =
    has_known_identity<BinaryOperation, AccumulatorT>::value;

template <typename BinaryOperation, typename AccumulatorT>
inline constexpr AccumulatorT known_identity_v =
    known_identity<BinaryOperation, AccumulatorT>::value;

}  // namespace sycl
