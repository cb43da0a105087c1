// sycl_ext_oneapi_bfloat16: the upper half of a float. Arithmetic is done in float, which has
// enough bits to round only once, and conversions are integer operations that every device has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <type_traits>

#include <sycl/bit_cast.hpp>
#include <sycl/half_type.hpp>
#include <sycl/version.hpp>

namespace sycl::ext::oneapi {

class bfloat16 {
  template <typename T>
  static constexpr bool is_operand = sycl::detail::is_number<T> || std::is_same_v<T, bfloat16>;

 public:
  bfloat16() = default;
  constexpr bfloat16(float value) noexcept : bits_(round(value)) {}
  template <typename T, sycl::detail::only_if<std::is_same_v<T, half>> = 0>
  constexpr bfloat16(T value) noexcept : bits_(round(value)) {}

  constexpr operator float() const noexcept {
    return sycl::bit_cast<float>(std::uint32_t{bits_} << 16U);
  }

  // Unlike a half's, the result is a bfloat16 beside any other number.
#define SPOKE_BFLOAT16_OPERATOR(op)                                                            \
  template <typename L, typename R, sycl::detail::only_if<is_operand<L> && is_operand<R>> = 0> \
  friend constexpr bfloat16 operator op(L left, R right) noexcept {                            \
    return static_cast<float>(left) op static_cast<float>(right);                              \
  }                                                                                            \
  template <typename R>                                                                        \
  constexpr bfloat16& operator op## = (const R& right) noexcept {                              \
    return *this = *this op static_cast<float>(right);                                         \
  }
  SPOKE_BFLOAT16_OPERATOR(+)
  SPOKE_BFLOAT16_OPERATOR(-)
  SPOKE_BFLOAT16_OPERATOR(*)
  SPOKE_BFLOAT16_OPERATOR(/)
#undef SPOKE_BFLOAT16_OPERATOR

  constexpr bfloat16 operator+() const noexcept { return *this; }
  constexpr bfloat16 operator-() const noexcept {
    return sycl::bit_cast<bfloat16>(static_cast<std::uint16_t>(bits_ ^ 0x8000U));
  }
  constexpr bfloat16& operator++() noexcept { return *this += 1; }
  constexpr bfloat16& operator--() noexcept { return *this -= 1; }
  constexpr bfloat16 operator++(int) noexcept { return replace(*this + 1); }
  constexpr bfloat16 operator--(int) noexcept { return replace(*this - 1); }

  template <typename Char, typename Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      bfloat16& value) {
    if (float read = 0; in >> read) value = read;
    return in;
  }

 private:
  // To the nearest, and from halfway to an even one. The carry would turn some NaNs into zeros.
  static constexpr std::uint16_t round(float value) noexcept {
    const auto bits = sycl::bit_cast<std::uint32_t>(value);
    const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
    return static_cast<std::uint16_t>(
        (is_nan ? bits | 0x400000U : bits + 0x7fffU + (bits >> 16U & 1U)) >> 16U);
  }

  constexpr bfloat16 replace(bfloat16 next) noexcept {
    const bfloat16 before = *this;
    *this = next;
    return before;
  }

  std::uint16_t bits_;
};

namespace experimental {
using oneapi::bfloat16;  // NOLINT(misc-unused-using-decls)
}

}  // namespace sycl::ext::oneapi

template <>
struct std::hash<sycl::ext::oneapi::bfloat16> {
  std::size_t operator()(sycl::ext::oneapi::bfloat16 value) const noexcept {
    return value == 0 ? 0 : sycl::bit_cast<std::uint16_t>(value);  // the two zeros are equal
  }
};

// What is not named here is as for float.
template <>
struct std::numeric_limits<sycl::ext::oneapi::bfloat16> : std::numeric_limits<float> {
  static constexpr bool is_iec559 = false;
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;

#define SPOKE_LIMIT(name, bits)                                              \
  static constexpr sycl::ext::oneapi::bfloat16 name() noexcept {             \
    return sycl::bit_cast<sycl::ext::oneapi::bfloat16>(std::uint16_t{bits}); \
  }
  SPOKE_LIMIT(min, 0x0080)
  SPOKE_LIMIT(max, 0x7f7f)
  SPOKE_LIMIT(lowest, 0xff7f)
  SPOKE_LIMIT(epsilon, 0x3c00)
  SPOKE_LIMIT(round_error, 0x3f00)
  SPOKE_LIMIT(denorm_min, 0x0001)
  SPOKE_LIMIT(infinity, 0x7f80)
  SPOKE_LIMIT(quiet_NaN, 0x7fc0)
  SPOKE_LIMIT(signaling_NaN, 0x7fa0)
#undef SPOKE_LIMIT
};
