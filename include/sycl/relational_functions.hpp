#pragma once

#include <cstddef>
#include <limits>
#include <type_traits>

#include <sycl/bit_cast.hpp>
#include <sycl/math.hpp>

namespace sycl {

// `test` is an expression in x, or in x and y, which have the type T.
#define SPOKE_SCALAR_RELATION(name, arity, Real, test) \
  template <typename = void>                           \
  bool name(SPOKE_PARAMETERS_##arity(Real)) {          \
    using T [[maybe_unused]] = Real;                   \
    return test;                                       \
  }
#define SPOKE_RELATION(name, arity, test)                                                          \
  SPOKE_SCALAR_RELATION(name, arity, float, test)                                                  \
  SPOKE_SCALAR_RELATION(name, arity, double, test)                                                 \
  SPOKE_SCALAR_RELATION(name, arity, half, test)                                                   \
  template <typename... Arguments, detail::only_if<sizeof...(Arguments) == (arity)> = 0,           \
            typename Common = detail::common<Arguments...>,                                        \
            detail::only_if<Common::is_real_array> = 0, typename Array = typename Common::type>    \
  detail::mask_of<Array> name(const Arguments&... arguments) {                                     \
    return detail::map_elements<detail::mask_of<Array>>(                                           \
        [](auto... x) {                                                                            \
          return detail::truth_in<Array>(sycl::name(static_cast<typename Common::element>(x)...)); \
        },                                                                                         \
        arguments...);                                                                             \
  }
SPOKE_RELATION(isequal, 2, x == y)
SPOKE_RELATION(isnotequal, 2, x != y)
SPOKE_RELATION(isgreater, 2, x > y)
SPOKE_RELATION(isgreaterequal, 2, x >= y)
SPOKE_RELATION(isless, 2, x < y)
SPOKE_RELATION(islessequal, 2, x <= y)
SPOKE_RELATION(islessgreater, 2, x<y || x> y)
SPOKE_RELATION(isordered, 2, x == x && y == y)
SPOKE_RELATION(isunordered, 2, x != x || y != y)
SPOKE_RELATION(isfinite, 1, sycl::fabs(x) <= std::numeric_limits<T>::max())
SPOKE_RELATION(isinf, 1, sycl::fabs(x) > std::numeric_limits<T>::max())
SPOKE_RELATION(isnan, 1, x != x)
SPOKE_RELATION(isnormal, 1, sycl::isfinite(x) && sycl::fabs(x) >= std::numeric_limits<T>::min())
SPOKE_RELATION(signbit, 1, sycl::copysign(T(1), x) < 0)
#undef SPOKE_RELATION
#undef SPOKE_SCALAR_RELATION

namespace detail {

// A bool speaks for itself, and an integer through its top bit.
template <typename T>
bool is_set(T x) {
  if constexpr (std::is_same_v<T, bool>)
    return x;
  else
    return static_cast<std::make_signed_t<T>>(x) < 0;
}

template <typename A>
std::size_t count_set(const A& mask) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < element_count<A>; ++i) count += is_set(element_at(mask, i));
  return count;
}

template <typename A>
using verdict_on = std::enable_if_t<std::is_integral_v<element_of<A>>,
                                    std::conditional_t<array_traits<A>::is_vec, int, bool>>;

template <typename T>
T select_bits(T if_clear, T if_set, T mask) {
  using bits = bits_of<T>;
  return sycl::bit_cast<T>(
      static_cast<bits>((sycl::bit_cast<bits>(if_clear) & ~sycl::bit_cast<bits>(mask)) |
                        (sycl::bit_cast<bits>(if_set) & sycl::bit_cast<bits>(mask))));
}

}  // namespace detail

template <typename A>
detail::verdict_on<A> any(const A& mask) {
  return detail::count_set(mask) != 0;
}

template <typename A>
detail::verdict_on<A> all(const A& mask) {
  return detail::count_set(mask) == detail::element_count<A>;
}

SPOKE_ELEMENTWISE(bitselect, 3, is_number, detail::select_bits)

template <typename A, typename B, typename Mask, typename Common = detail::common<A, B>,
          detail::only_if<Common::exists && detail::is_number<typename Common::element> &&
                          std::is_integral_v<detail::element_of<Mask>> &&
                          detail::element_count<Mask> ==
                              detail::element_count<typename Common::type>> = 0>
typename Common::type select(A if_clear, B if_set, Mask mask) {
  using T = typename Common::element;
  return detail::map_elements<typename Common::type>(
      [](T a, T b, auto c) {
        return (detail::array_traits<Mask>::is_vec ? detail::is_set(c) : c != 0) ? b : a;
      },
      if_clear, if_set, mask);
}

}  // namespace sycl
