// Lets one template serve scalars, `vec`, its swizzles and `marray`, where a scalar argument
// stands for every element.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/detail/traits.hpp>
#include <sycl/half_type.hpp>

namespace sycl {

template <typename DataT, int NumElements>
class vec;
template <typename DataT, std::size_t NumElements>
class marray;

namespace detail {

template <typename Vec, bool Assignable>
class swizzled_vec;

template <typename T>
struct array_traits {
  static constexpr bool is_array = false;
  static constexpr bool is_vec = false;
  static constexpr std::size_t size = 1;
  using element = T;
  template <typename U>
  using with_element = U;
  using truth = bool;  // an element of a comparison's result
};

template <typename T, int N>
struct array_traits<vec<T, N>> {
  static constexpr bool is_array = true;
  static constexpr bool is_vec = true;
  static constexpr std::size_t size = N;
  using element = T;
  template <typename U>
  using with_element = vec<U, N>;
  using truth = std::make_signed_t<bits_of<T>>;
};

template <typename Vec, bool Assignable>
struct array_traits<swizzled_vec<Vec, Assignable>> : array_traits<std::remove_const_t<Vec>> {};

template <typename T, std::size_t N>
struct array_traits<marray<T, N>> {
  static constexpr bool is_array = true;
  static constexpr bool is_vec = false;
  static constexpr std::size_t size = N;
  using element = T;
  template <typename U>
  using with_element = marray<U, N>;
  using truth = bool;
};

template <typename T>
inline constexpr bool is_array = array_traits<T>::is_array;
template <typename T>
inline constexpr std::size_t element_count = array_traits<T>::size;
template <typename T>
using element_of = typename array_traits<T>::element;
template <typename T, typename Element>
using with_element = typename array_traits<T>::template with_element<Element>;
template <typename T>
using value_of = with_element<T, element_of<T>>;  // turns a swizzle into its vec
template <typename T>
using mask_of = with_element<T, typename array_traits<T>::truth>;

// True is -1 in a vec, and `true` elsewhere.
template <typename T>
constexpr auto truth_in(bool value) noexcept {
  return static_cast<typename array_traits<T>::truth>(-static_cast<int>(value));
}

// The first of the longest arrays among the arguments, or else the last of them.
template <typename First, typename... Rest>
struct leading {
  using type = value_of<First>;
};
template <typename First, typename Second, typename... Rest>
struct leading<First, Second, Rest...>
    : leading<std::conditional_t<is_array<First> && element_count<First> >= element_count<Second>,
                                 First, Second>,
              Rest...> {};

// Beside a longer array, an array of one element is a scalar.
template <typename Argument, typename Common>
constexpr bool goes_with() {
  if constexpr (is_array<Common> &&
                (!is_array<Argument> || element_count<Argument> < element_count<Common>))
    return std::is_convertible_v<const Argument&, element_of<Common>>;
  else
    return std::is_same_v<value_of<Argument>, Common>;
}

// Arrays of one type, perhaps with scalars that convert to its elements; or scalars of one type.
template <typename... Arguments>
struct common;
template <typename First, typename... Rest>
struct common<First, Rest...> {
  using type = typename leading<First, Rest...>::type;
  using element = element_of<type>;
  static constexpr bool exists = (goes_with<First, type>() && ... && goes_with<Rest, type>());

  static constexpr bool is_any_array = exists && is_array<type>;
  static constexpr bool is_real = exists && detail::is_real<element>;
  static constexpr bool is_real_array = is_real && is_array<type>;
  static constexpr bool is_real_like_first = is_real && std::is_same_v<value_of<First>, type>;
  static constexpr bool is_integer =
      exists && std::is_integral_v<element> && !std::is_same_v<element, bool>;
  static constexpr bool is_number = is_real || is_integer;
};

template <typename T>
constexpr decltype(auto) element_at(const T& value, [[maybe_unused]] std::size_t index) {
  if constexpr (is_array<T>)
    return value[element_count<T> == 1 ? 0 : index];
  else
    return value;
}

template <typename Result, typename Function, typename... Arguments>
constexpr Result map_elements(Function function, const Arguments&... arguments) {
  if constexpr (is_array<Result>) {
    Result result{};
    for (std::size_t i = 0; i < element_count<Result>; ++i)
      result[i] = static_cast<element_of<Result>>(function(detail::element_at(arguments, i)...));
    return result;
  } else {
    return static_cast<Result>(function(arguments...));
  }
}

// How many elements of `Array` a constructor argument supplies; too many if it does not suit.
template <typename Argument, typename Array>
constexpr std::size_t elements_supplied() {
  using element = element_of<Array>;
  if constexpr (array_traits<Argument>::is_vec == array_traits<Array>::is_vec &&
                std::is_same_v<element_of<Argument>, element>)
    return element_count<Argument>;
  else
    return std::is_convertible_v<const Argument&, element> ? 1 : element_count<Array> + 1;
}

template <typename Array, typename... Arguments>
using if_fills = only_if<(elements_supplied<Arguments, Array>() + ... + 0) == element_count<Array>>;

template <typename T, typename Argument>
constexpr T* append_elements(T* next, const Argument& argument) {
  if constexpr (is_array<Argument> && std::is_same_v<element_of<Argument>, T>)
    for (std::size_t i = 0; i < element_count<Argument>; ++i) *next++ = argument[i];
  else
    *next++ = static_cast<T>(argument);
  return next;
}

}  // namespace detail
}  // namespace sycl

// Defines `name` for `arity` arguments whose `common` has the property `accepts`, as `function` of
// their elements. Being variadic, it yields to the standard library's templates of the same name.
#define SPOKE_ELEMENTWISE_TAKING(Parameters, name, arity, accepts, function)                       \
  template <typename... Arguments, ::sycl::detail::only_if<sizeof...(Arguments) == (arity)> = 0,   \
            typename Common = ::sycl::detail::common<Arguments...>,                                \
            ::sycl::detail::only_if<Common::accepts> = 0, typename Result = typename Common::type, \
            typename T = typename Common::element>                                                 \
  Result name(Parameters... arguments) {                                                           \
    if constexpr (::sycl::detail::is_array<Result>) {                                              \
      Result result{};                                                                             \
      for (std::size_t i = 0; i < ::sycl::detail::element_count<Result>; ++i)                      \
        result[i] =                                                                                \
            static_cast<T>(function(static_cast<T>(::sycl::detail::element_at(arguments, i))...)); \
      return result;                                                                               \
    } else {                                                                                       \
      return static_cast<T>(function(arguments...));                                               \
    }                                                                                              \
  }

// Scalars go by value, so that a constant needs no definition and no capture.
#define SPOKE_ELEMENTWISE(name, arity, accepts, function) \
  SPOKE_ELEMENTWISE_TAKING(Arguments, name, arity, accepts, function)
#define SPOKE_ON_REAL_ARRAYS(name, arity, function) \
  SPOKE_ELEMENTWISE_TAKING(const Arguments&, name, arity, is_real_array, function)
