// Which types may be copied to a device as bytes.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include <sycl/version.hpp>

namespace sycl {

template <typename T>
struct is_device_copyable : std::is_trivially_copyable<T> {};
template <typename T>
inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

template <typename T>
struct is_device_copyable<const T> : is_device_copyable<T> {};
template <typename T>
struct is_device_copyable<volatile T> : is_device_copyable<T> {};
template <typename T>
struct is_device_copyable<const volatile T> : is_device_copyable<T> {};

#define SPOKE_COPYABLE_ARRAYS(qualifiers) \
  template <typename T, std::size_t N>    \
  struct is_device_copyable<qualifiers T[N]> : is_device_copyable<T> {};
SPOKE_COPYABLE_ARRAYS()
SPOKE_COPYABLE_ARRAYS(const)
SPOKE_COPYABLE_ARRAYS(volatile)
SPOKE_COPYABLE_ARRAYS(const volatile)
#undef SPOKE_COPYABLE_ARRAYS

template <typename T, std::size_t N>
struct is_device_copyable<std::array<T, N>>
    : std::bool_constant<N == 0 || is_device_copyable_v<T>> {};
template <typename T>
struct is_device_copyable<std::optional<T>> : is_device_copyable<T> {};
template <typename T, typename U>
struct is_device_copyable<std::pair<T, U>> : is_device_copyable<std::tuple<T, U>> {};
template <typename... T>
struct is_device_copyable<std::tuple<T...>> : std::conjunction<is_device_copyable<T>...> {};
template <typename... T>
struct is_device_copyable<std::variant<T...>> : std::conjunction<is_device_copyable<T>...> {};

}  // namespace sycl
