// IEEE 754 binary16. Arithmetic is done in float, which has enough bits to round only once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <type_traits>
#include <typeindex>  // the smallest header that declares std::hash

#include <sycl/bit_cast.hpp>
#include <sycl/detail/traits.hpp>

namespace sycl {

namespace ext::oneapi {
class bfloat16;
}

class half {
  template <typename T>
  static constexpr bool keeps_half = std::is_same_v<T, half> || std::is_integral_v<T>;

 public:
  half() = default;
  constexpr half(float value) noexcept
      : bits_(sycl::bit_cast<std::uint16_t>(static_cast<_Float16>(value))) {}
  template <typename T, detail::only_if<std::is_same_v<T, double>> = 0>
  constexpr half(T value) noexcept : half(round_to_odd(value)) {}
  template <typename T, detail::only_if<std::is_same_v<T, ext::oneapi::bfloat16>> = 0>
  constexpr half(const T& value) noexcept : half(static_cast<float>(value)) {}

  constexpr operator float() const noexcept { return sycl::bit_cast<_Float16>(bits_); }

  // With a float or a double, and in comparisons, a half takes part as a float.
#define SPOKE_HALF_OPERATOR(op)                                                          \
  template <typename L, typename R, detail::only_if<keeps_half<L> && keeps_half<R>> = 0> \
  friend constexpr half operator op(L left, R right) noexcept {                          \
    return static_cast<float>(left) op static_cast<float>(right);                        \
  }                                                                                      \
  template <typename R>                                                                  \
  constexpr half& operator op## = (const R& right) noexcept {                            \
    return *this = half(*this op right);                                                 \
  }
  SPOKE_HALF_OPERATOR(+)
  SPOKE_HALF_OPERATOR(-)
  SPOKE_HALF_OPERATOR(*)
  SPOKE_HALF_OPERATOR(/)
#undef SPOKE_HALF_OPERATOR

  constexpr half operator+() const noexcept { return *this; }
  constexpr half operator-() const noexcept {
    half negated = *this;
    negated.bits_ ^= 0x8000U;
    return negated;
  }
  constexpr half& operator++() noexcept { return *this = static_cast<float>(*this) + 1; }
  constexpr half& operator--() noexcept { return *this = static_cast<float>(*this) - 1; }
  constexpr half operator++(int) noexcept {
    const half before = *this;
    ++*this;
    return before;
  }
  constexpr half operator--(int) noexcept {
    const half before = *this;
    --*this;
    return before;
  }

  template <typename Char, typename Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      half& value) {
    if (double read = 0; in >> read) value = read;
    return in;
  }

 private:
  // Keeps a trace of the dropped bits, so that the second rounding goes the right way.
  static constexpr float round_to_odd(double value) noexcept {
    const auto nearest = static_cast<float>(value);
    if (nearest == value || value != value) return nearest;
    const bool went_outwards = value < 0 ? nearest < value : nearest > value;
    return sycl::bit_cast<float>((sycl::bit_cast<std::uint32_t>(nearest) - went_outwards) | 1U);
  }

  std::uint16_t bits_;
};

namespace detail {

template <typename T>
inline constexpr bool is_real =
    std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, half>;

template <typename T>
inline constexpr bool is_short_float =
    std::is_same_v<T, half> || std::is_same_v<T, ext::oneapi::bfloat16>;

// The type in which the arithmetic on a real type is done.
template <typename T>
using computed_as = std::conditional_t<is_short_float<T>, float, T>;

template <typename T>
inline constexpr bool is_number = std::is_arithmetic_v<T> || std::is_same_v<T, half>;

}  // namespace detail
}  // namespace sycl

template <>
struct std::hash<sycl::half> {
  std::size_t operator()(sycl::half value) const noexcept {
    return value == 0 ? 0 : sycl::bit_cast<std::uint16_t>(value);  // the two zeros are equal
  }
};

// What is not named here is as for float.
template <>
struct std::numeric_limits<sycl::half> : std::numeric_limits<float> {
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  static constexpr sycl::half min() noexcept { return 0x1p-14F; }
  static constexpr sycl::half max() noexcept { return 65504.0F; }
  static constexpr sycl::half lowest() noexcept { return -65504.0F; }
  static constexpr sycl::half epsilon() noexcept { return 0x1p-10F; }
  static constexpr sycl::half round_error() noexcept { return 0.5F; }
  static constexpr sycl::half denorm_min() noexcept { return 0x1p-24F; }
  static constexpr sycl::half infinity() noexcept { return from_bits(0x7c00); }
  static constexpr sycl::half quiet_NaN() noexcept { return from_bits(0x7e00); }
  static constexpr sycl::half signaling_NaN() noexcept { return from_bits(0x7d00); }

 private:
  static constexpr sycl::half from_bits(std::uint16_t bits) noexcept {
    return sycl::bit_cast<sycl::half>(bits);
  }
};
