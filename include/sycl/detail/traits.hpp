// Small type computations that the kernel-side headers share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sycl::detail {

template <bool Condition>
using only_if = std::enable_if_t<Condition, int>;

// Keeps a parameter out of template argument deduction.
template <typename T>
using not_deduced = typename std::enable_if<true, T>::type;

template <std::size_t Bytes>
using unsigned_of_size =
    std::conditional_t<Bytes <= 2, std::conditional_t<Bytes == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<Bytes <= 4, std::uint32_t, std::uint64_t>>;

template <typename T>
using bits_of = unsigned_of_size<sizeof(T)>;

// The integer in which built-ins carry a `T` of at most 8 bytes.
template <typename T>
using word_for = std::conditional_t<sizeof(T) <= 4, std::uint32_t, std::uint64_t>;

// A conversion to a scalar cannot be a template, or `pointer[index]` would not find it. Where a
// class has no such conversion, it converts to a type that nothing accepts.
struct not_a_scalar {
  template <typename T>
  constexpr explicit not_a_scalar(const T&) noexcept {}
};
template <bool Condition, typename T>
using scalar_if = std::conditional_t<Condition, T, not_a_scalar>;

}  // namespace sycl::detail
