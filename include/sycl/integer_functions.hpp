// `abs`, `min`, `max` and `clamp` are in common_functions.hpp.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <sycl/detail/elementwise.hpp>

namespace sycl {
namespace detail::integer {

template <typename T>
inline constexpr int width = 8 * sizeof(T);

// Holds any product of two `T`s, plus a third.
__extension__ template <typename T>
using twice_as_wide =
    std::conditional_t<sizeof(T) == 8,
                       std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

template <typename T>
T limit_towards(bool negative) {
  return negative ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
}

template <typename T>
T abs_diff(T x, T y) {
  const auto a = static_cast<bits_of<T>>(x), b = static_cast<bits_of<T>>(y);
  return static_cast<T>(x < y ? b - a : a - b);
}

template <typename T>
T add_sat(T x, T y) {
  T sum;
  return __builtin_add_overflow(x, y, &sum) ? limit_towards<T>(y <= 0) : sum;
}

template <typename T>
T sub_sat(T x, T y) {
  T difference;
  return __builtin_sub_overflow(x, y, &difference) ? limit_towards<T>(y > 0) : difference;
}

template <typename T>
T hadd(T x, T y) {
  return static_cast<T>((x >> 1) + (y >> 1) + (x & y & 1));
}

template <typename T>
T rhadd(T x, T y) {
  return static_cast<T>((x >> 1) + (y >> 1) + ((x | y) & 1));
}

template <typename T>
int clz(T x) {
  const auto bits = static_cast<bits_of<T>>(x);
  if (bits == 0) return width<T>;
  return sizeof(T) == 8 ? __builtin_clzll(bits)
                        : __builtin_clz(static_cast<unsigned>(bits)) - (32 - width<T>);
}

template <typename T>
int ctz(T x) {
  if (x == 0) return width<T>;
  return sizeof(T) == 8 ? __builtin_ctzll(x) : __builtin_ctz(static_cast<unsigned>(x));
}

template <typename T>
int popcount(T x) {
  const auto bits = static_cast<bits_of<T>>(x);
  return sizeof(T) == 8 ? __builtin_popcountll(bits)
                        : __builtin_popcount(static_cast<unsigned>(bits));
}

template <typename T>
T mul_hi(T x, T y) {
  return static_cast<T>(static_cast<twice_as_wide<T>>(x) * y >> width<T>);
}

template <typename T>
T mad_hi(T x, T y, T z) {
  return static_cast<T>(static_cast<bits_of<T>>(mul_hi(x, y)) + static_cast<bits_of<T>>(z));
}

template <typename T>
T mad_sat(T x, T y, T z) {
  const twice_as_wide<T> exact = static_cast<twice_as_wide<T>>(x) * y + z;
  return exact == static_cast<T>(exact) ? static_cast<T>(exact) : limit_towards<T>(exact <= 0);
}

template <typename T>
T rotate(T x, T count) {
  const auto bits = static_cast<bits_of<T>>(x);
  const auto left = static_cast<unsigned>(static_cast<bits_of<T>>(count));
  return static_cast<T>(bits << (left % width<T>) | bits >> (-left % width<T>));
}

// Operands beyond 24 bits have an implementation-defined result: here, the full product's low bits.
template <typename T>
T mad24(T x, T y, T z) {
  return static_cast<T>(static_cast<word_for<T>>(x) * y + z);
}

template <typename T>
T mul24(T x, T y) {
  return mad24(x, y, T{0});
}

}  // namespace detail::integer

#define SPOKE_INTEGER_FUNCTION(name, arity) \
  SPOKE_ELEMENTWISE(name, arity, is_integer, detail::integer::name)
SPOKE_INTEGER_FUNCTION(abs_diff, 2)
SPOKE_INTEGER_FUNCTION(add_sat, 2)
SPOKE_INTEGER_FUNCTION(clz, 1)
SPOKE_INTEGER_FUNCTION(ctz, 1)
SPOKE_INTEGER_FUNCTION(hadd, 2)
SPOKE_INTEGER_FUNCTION(mad24, 3)
SPOKE_INTEGER_FUNCTION(mad_hi, 3)
SPOKE_INTEGER_FUNCTION(mad_sat, 3)
SPOKE_INTEGER_FUNCTION(mul24, 2)
SPOKE_INTEGER_FUNCTION(mul_hi, 2)
SPOKE_INTEGER_FUNCTION(popcount, 1)
SPOKE_INTEGER_FUNCTION(rhadd, 2)
SPOKE_INTEGER_FUNCTION(rotate, 2)
SPOKE_INTEGER_FUNCTION(sub_sat, 2)
#undef SPOKE_INTEGER_FUNCTION

template <typename High, typename Low, typename T = detail::element_of<High>,
          detail::only_if<std::is_integral_v<T> && sizeof(T) <= 4 &&
                          std::is_same_v<detail::value_of<Low>,
                                         detail::with_element<High, detail::bits_of<T>>>> = 0>
auto upsample(const High& high, const Low& low) {
  using bits = detail::unsigned_of_size<2 * sizeof(T)>;
  using wide = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<bits>, bits>;
  return detail::map_elements<detail::with_element<High, wide>>(
      [](T upper, bits lower) {
        return static_cast<bits>(upper) << detail::integer::width<T> | lower;
      },
      high, low);
}

}  // namespace sycl
