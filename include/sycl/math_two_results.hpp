// The math functions that store a second result through a pointer or a `multi_ptr`.
#pragma once

#include <limits>
#include <type_traits>

#include <sycl/math_derived.hpp>

namespace sycl {
namespace detail::derived {

template <typename T>
T fract(T& whole, T x) {
  constexpr T below_one = 1 - std::numeric_limits<T>::epsilon() / 2;
  whole = sycl::floor(x);
  if (x == 0 || is_nan(x)) return x;
  return sycl::fabs(x) == infinity<T> ? sycl::copysign(T{0}, x) : sycl::fmin(x - whole, below_one);
}

template <typename T>
T modf(T& whole, T x) {
  whole = sycl::trunc(x);
  return sycl::copysign(x == whole ? T{0} : x - whole, x);
}

// Two calls that vectorise, where the C library's one would go through memory.
template <typename T>
T sincos(T& cosine, T x) {
  cosine = sycl::cos(x);
  return sycl::sin(x);
}

template <typename T>
T frexp(int& exponent, T x) {
  exponent = 0;
  if (x == 0 || !(sycl::fabs(x) < infinity<T>)) return x;
  if constexpr (std::is_same_v<T, double>)
    return __builtin_frexp(x, &exponent);
  else
    return __builtin_frexpf(x, &exponent);
}

template <typename T>
T lgamma_r(int& sign, T x) {
  const T below = sycl::floor(x);
  const bool is_negative =
      x == 0 ? sycl::copysign(T{1}, x) < 0 : x < 0 && x != below && within_one_turn(below) != 0;
  sign = is_negative ? -1 : 1;
  return sycl::lgamma(x);
}

// SYCL wants seven bits of the quotient, where the C library promises three.
template <typename T>
T remquo(int& quotient, T x, T y) {
  using wide = computed_as<T>;
  const wide dividend = sycl::fabs(x), divisor = sycl::fabs(y);
  const wide rest = sycl::remainder(dividend, divisor);
  const wide low_part = sycl::fmod(dividend, 128 * divisor) / divisor - rest / divisor;
  const int bits = is_nan(rest) ? 0 : static_cast<int>(sycl::rint(low_part)) % 128;
  quotient = (x < 0) == (y < 0) ? bits : -bits;
  return sycl::copysign(wide{1}, static_cast<wide>(x)) * rest;
}

}  // namespace detail::derived

namespace detail {

template <typename Pointer, typename T>
using if_points_to = only_if<std::is_same_v<decltype(*std::declval<Pointer>()), T&>>;

// `function` takes a reference for its second result, then one element of each argument.
template <typename Result, typename Second, typename Function, typename... Arguments>
Result map_with_second_result(Second& destination, Function function,
                              const Arguments&... arguments) {
  Second second{};  // the destination may be an argument too
  Result result{};
  for (std::size_t i = 0; i < element_count<Result>; ++i)
    result[i] = function(second[i], element_at(arguments, i)...);
  destination = second;
  return result;
}

}  // namespace detail

#define SPOKE_SCALAR_WITH_POINTER(name, arity, Real, Second)                                \
  template <typename Pointer, typename T = Real, detail::if_points_to<Pointer, Second> = 0> \
  Real name(SPOKE_PARAMETERS_##arity(Real), Pointer second) {                               \
    return detail::derived::name<T>(*second, SPOKE_ARGUMENTS_##arity(T));                   \
  }
#define SPOKE_SCALARS_WITH_POINTER(name, arity, Second)  \
  SPOKE_SCALAR_WITH_POINTER(name, arity, float, Second)  \
  SPOKE_SCALAR_WITH_POINTER(name, arity, double, Second) \
  SPOKE_SCALAR_WITH_POINTER(name, arity, half, Second)
#define SPOKE_MATH_WITH_POINTER(name, Second)                                                     \
  SPOKE_SCALARS_WITH_POINTER(name, 1, Second)                                                     \
  template <typename A, typename Pointer, detail::only_if<detail::common<A>::is_real_array> = 0,  \
            typename T = detail::element_of<A>,                                                   \
            detail::if_points_to<Pointer, detail::with_element<A, Second>> = 0>                   \
  detail::value_of<A> name(const A& x, Pointer second) {                                          \
    return detail::map_with_second_result<detail::value_of<A>>(*second, detail::derived::name<T>, \
                                                               x);                                \
  }
SPOKE_MATH_WITH_POINTER(fract, T)
SPOKE_MATH_WITH_POINTER(modf, T)
SPOKE_MATH_WITH_POINTER(sincos, T)
SPOKE_MATH_WITH_POINTER(frexp, int)
SPOKE_MATH_WITH_POINTER(lgamma_r, int)
SPOKE_SCALARS_WITH_POINTER(remquo, 2, int)
#undef SPOKE_MATH_WITH_POINTER
#undef SPOKE_SCALARS_WITH_POINTER
#undef SPOKE_SCALAR_WITH_POINTER

template <typename A, typename B, typename Pointer, typename Common = detail::common<A, B>,
          detail::only_if<Common::is_real_array> = 0,
          detail::if_points_to<Pointer, detail::with_element<typename Common::type, int>> = 0>
typename Common::type remquo(const A& x, const B& y, Pointer quotient) {
  return detail::map_with_second_result<typename Common::type>(
      *quotient, detail::derived::remquo<typename Common::element>, x, y);
}

}  // namespace sycl
