// sycl_ext_oneapi_properties: lists whose type says which properties they hold.
//
// A compile-time property is a `property_value<Key, ...>`, whose key derives from
// `detail::compile_time_key`. A run-time property derives from `detail::run_time_property<Self>`,
// and is its own key.
#pragma once

#include <string_view>
#include <type_traits>
#include <utility>

#include <sycl/detail/traits.hpp>

namespace sycl::detail {

struct compile_time_key {};

template <typename Self>
struct run_time_property {
  using key_t = Self;
};

template <typename T, typename = void>
struct constant_in {};
template <typename T>
struct constant_in<T, std::void_t<decltype(T::value)>> {
  static constexpr auto value = T::value;
};

template <typename... Ts>
struct property_arguments {};
template <typename T>
struct property_arguments<T> : constant_in<T> {
  using value_t = T;
};

template <typename... Values>
struct value_list {
  template <typename First>
  using after = value_list<First, Values...>;
};

// Orders the keys, so that the order in which a list is written does not change its type.
template <typename Key>
constexpr std::string_view rank_of_key() {
  return __PRETTY_FUNCTION__;
}

template <typename Value, typename Sorted>
struct with_value {
  using type = value_list<Value>;
};
template <typename Value, typename First, typename... Rest>
struct with_value<Value, value_list<First, Rest...>> {
  static_assert(!std::is_same_v<typename Value::key_t, typename First::key_t>,
                "a list of properties can hold each property once");
  using type = std::conditional_t<
      (rank_of_key<typename Value::key_t>() < rank_of_key<typename First::key_t>()),
      value_list<Value, First, Rest...>,
      typename with_value<Value, value_list<Rest...>>::type::template after<First>>;
};

template <typename... Values>
struct sorted_values {
  using type = value_list<>;
};
template <typename First, typename... Rest>
struct sorted_values<First, Rest...> : with_value<First, typename sorted_values<Rest...>::type> {};

// It is void if no value has the key.
template <typename Key, typename... Values>
struct value_with_key {
  using type = void;
};
template <typename Key, typename First, typename... Rest>
struct value_with_key<Key, First, Rest...> {
  using type = std::conditional_t<std::is_same_v<Key, typename First::key_t>, First,
                                  typename value_with_key<Key, Rest...>::type>;
};

// Takes a compile-time value from its type alone.
template <typename Wanted>
constexpr Wanted pick_value() {
  static_assert(std::is_empty_v<Wanted>, "each run-time property of the list needs a value");
  return {};
}
template <typename Wanted, typename First, typename... Rest>
constexpr Wanted pick_value(const First& first, const Rest&... rest) {
  if constexpr (std::is_same_v<Wanted, First>)
    return first;
  else
    return pick_value<Wanted>(rest...);
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <typename Key, typename... Ts>
struct property_value : sycl::detail::property_arguments<Ts...> {
  using key_t = Key;
};

template <typename Key, typename... As, typename... Bs>
constexpr bool operator==(property_value<Key, As...>, property_value<Key, Bs...>) {
  return std::is_same_v<property_value<Key, As...>, property_value<Key, Bs...>>;
}
template <typename Key, typename... As, typename... Bs>
constexpr bool operator!=(property_value<Key, As...> a, property_value<Key, Bs...> b) {
  return !(a == b);
}

template <typename Key>
struct is_property_key
    : std::disjunction<std::is_base_of<sycl::detail::compile_time_key, Key>,
                       std::is_base_of<sycl::detail::run_time_property<Key>, Key>> {};
template <typename Key, typename Object>
struct is_property_key_of : std::false_type {};

template <typename Value, typename = void>
struct is_property_value : std::false_type {};
template <typename Value>
struct is_property_value<Value, std::void_t<typename Value::key_t>>
    : is_property_key<typename Value::key_t> {};

template <typename Value, typename Object, typename = void>
struct is_property_value_of : std::false_type {};
template <typename Value, typename Object>
struct is_property_value_of<Value, Object, std::void_t<typename Value::key_t>>
    : is_property_key_of<typename Value::key_t, Object> {};

template <typename Values>
class properties;

template <typename... Values>
class properties<sycl::detail::value_list<Values...>> : private Values... {
  template <typename Key>
  using value_of = typename sycl::detail::value_with_key<Key, Values...>::type;

 public:
  template <typename... Given,
            sycl::detail::only_if<(std::is_base_of_v<Given, properties> && ...) &&
                                  (!std::is_same_v<Given, properties> && ...)> = 0>
  constexpr properties([[maybe_unused]] Given... given)
      : Values(sycl::detail::pick_value<Values>(given...))... {}

  template <typename Key>
  static constexpr bool has_property() {
    return !std::is_void_v<value_of<Key>>;
  }

  template <typename Key, sycl::detail::only_if<std::is_empty_v<value_of<Key>>> = 0>
  static constexpr value_of<Key> get_property() {
    return {};
  }
  template <typename Key, sycl::detail::only_if<!std::is_empty_v<value_of<Key>>> = 0>
  constexpr const value_of<Key>& get_property() const {
    return *this;
  }
};

template <typename... Values, sycl::detail::only_if<(is_property_value<Values>::value && ...)> = 0>
properties(Values...) -> properties<typename sycl::detail::sorted_values<Values...>::type>;

using empty_properties_t = properties<sycl::detail::value_list<>>;

template <typename T>
struct is_property_list : std::false_type {};
template <typename Values>
struct is_property_list<properties<Values>> : std::true_type {};

template <typename Key>
inline constexpr bool is_property_key_v = is_property_key<Key>::value;
template <typename Key, typename Object>
inline constexpr bool is_property_key_of_v = is_property_key_of<Key, Object>::value;
template <typename Value>
inline constexpr bool is_property_value_v = is_property_value<Value>::value;
template <typename Value, typename Object>
inline constexpr bool is_property_value_of_v = is_property_value_of<Value, Object>::value;
template <typename T>
inline constexpr bool is_property_list_v = is_property_list<T>::value;

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

// Whether `List` is a list of properties with no keys but these.
template <typename List, typename... Keys>
inline constexpr bool holds_only = false;
template <typename... Values, typename... Keys>
inline constexpr bool
    holds_only<ext::oneapi::experimental::properties<value_list<Values...>>, Keys...> =
        (!std::is_void_v<
             typename value_with_key<typename Values::key_t, run_time_property<Keys>...>::type> &&
         ...);

}  // namespace sycl::detail
