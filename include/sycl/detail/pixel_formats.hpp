// Reads and writes pixels of any format, in kernels and on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sycl/abi/builtins.hpp>
#include <sycl/abi/pixels.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/detail/handle.hpp>

namespace sycl::detail {

// Half-precision channels are converted with integers, so that they need no aspect::fp16.
inline float float_from_half_bits(std::uint32_t bits) noexcept {
  const std::uint32_t magnitude = bits & 0x7fff;
  const std::uint32_t exponent_bias = magnitude < 0x7c00 ? 112U << 23 : 224U << 23;
  const float size = magnitude < 0x400 ? static_cast<float>(magnitude) * 0x1p-24F
                                       : sycl::bit_cast<float>((magnitude << 13) + exponent_bias);
  return (bits & 0x8000) != 0 ? -size : size;
}

inline std::uint32_t half_bits_from_float(float value) noexcept {
  const auto bits = sycl::bit_cast<std::uint32_t>(value);
  const std::uint32_t sign = bits >> 16 & 0x8000;
  const std::uint32_t magnitude = bits & 0x7fffffff;
  if (magnitude >= 143U << 23) return sign | (magnitude > 0x7f800000 ? 0x7e00 : 0x7c00);
  if (magnitude < 113U << 23)
    return sign | static_cast<std::uint32_t>(__builtin_rintf(__builtin_fabsf(value) * 0x1p24F));
  return sign | (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
}

// To `float`, or to the nearest integer from `low` to `high`. Not a number gives 0.
template <typename To, typename From>
To convert_channel(From value, std::int64_t low = std::is_signed_v<To> ? INT32_MIN : 0,
                   std::int64_t high = std::is_signed_v<To> ? INT32_MAX : UINT32_MAX) noexcept {
  if constexpr (std::is_same_v<To, float>) {
    return static_cast<float>(value);
  } else if constexpr (std::is_same_v<From, float>) {
    const float near = __builtin_fminf(__builtin_fmaxf(__builtin_rintf(value), -0x1p33F), 0x1p33F);
    return __builtin_isnan(value) ? 0
                                  : convert_channel<To>(static_cast<std::int64_t>(near), low, high);
  } else {
    return static_cast<To>(value < low ? low : value > high ? high : value);
  }
}

// Red, green, blue and alpha, as `float`, `std::int32_t` or `std::uint32_t`.
template <typename T>
struct color {
  T channels[4];
};

// A device's own copy of an image is aligned. The CPU, which uses the user's memory, does not mind.
template <typename Byte>
Byte* aligned_pixel(Byte* pixel) noexcept {
  return __spoke_on_device() ? static_cast<Byte*>(__builtin_assume_aligned(pixel, 4)) : pixel;
}

template <typename T, int Bits>
color<T> load_pixel_of(const abi::pixel_layout& layout, const std::byte* pixel) noexcept {
  constexpr std::uint32_t largest = UINT32_MAX >> (32 - Bits);
  std::uint32_t words[Bits / 8];
  __builtin_memcpy(words, aligned_pixel(pixel), sizeof(words));
  const auto channel = [&](int i) -> T {
    const std::uint32_t bits = words[i * Bits / 32] >> i * Bits % 32 & largest;
    if (layout.kind == abi::channel_kind::unsigned_integer) return convert_channel<T>(bits);
    if (layout.kind == abi::channel_kind::signed_integer)
      return convert_channel<T>(static_cast<std::int32_t>(bits << (32 - Bits)) >> (32 - Bits));
    if (Bits == 32) return convert_channel<T>(sycl::bit_cast<float>(bits));
    if (Bits == 16 && layout.kind == abi::channel_kind::floating)
      return convert_channel<T>(float_from_half_bits(bits));
    // A device's division may be inexact, but full intensity must be 1.
    return convert_channel<T>(bits == largest ? 1.0F : static_cast<float>(bits) / largest);
  };
  const T first = channel(0);
  const T third = channel(2);
  const bool swap = Bits == 8 && layout.blue_first;
  return {{swap ? third : first, channel(1), swap ? first : third, channel(3)}};
}

template <int Bits, typename T>
void store_pixel_of(const abi::pixel_layout& layout, std::byte* pixel,
                    const color<T>& value) noexcept {
  constexpr std::uint32_t largest = UINT32_MAX >> (32 - Bits);
  const auto encode = [&](T channel) -> std::uint32_t {
    if (layout.kind == abi::channel_kind::unsigned_integer)
      return convert_channel<std::uint32_t>(channel, 0, largest);
    if (layout.kind == abi::channel_kind::signed_integer)
      return convert_channel<std::int32_t>(channel, -1L - largest / 2, largest / 2) & largest;
    const auto real = static_cast<float>(channel);
    if (Bits == 32) return sycl::bit_cast<std::uint32_t>(real);
    if (Bits == 16 && layout.kind == abi::channel_kind::floating) return half_bits_from_float(real);
    const float clamped = real > 0 ? __builtin_fminf(real, 1) : 0;
    return static_cast<std::int32_t>(__builtin_rintf(clamped * static_cast<float>(largest)));
  };
  std::uint32_t words[Bits / 8] = {};
  const auto put = [&](int i, T channel) {
    words[i * Bits / 32] |= encode(channel) << i * Bits % 32;
  };
  const bool swap = Bits == 8 && layout.blue_first;
  const T first = value.channels[0];
  const T third = value.channels[2];
  put(0, swap ? third : first);
  put(1, value.channels[1]);
  put(2, swap ? first : third);
  put(3, value.channels[3]);
  __builtin_memcpy(aligned_pixel(pixel), words, sizeof(words));
}

// Coordinates past the image's dimensions are 0.
struct pixel_place {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t z = 0;

  bool is_in(const abi::pixel_layout& layout) const noexcept {
    const auto below = [](std::uint32_t index, std::uint32_t size) { return index < size; };
    return below(x, layout.extent[0]) && below(y, layout.extent[1]) && below(z, layout.extent[2]);
  }
  std::size_t row_offset(const abi::pixel_layout& layout) const noexcept {
    return z * layout.pitch[1] + y * layout.pitch[0];
  }
};

// Outside the image it gives the border colour, which is transparent black.
template <typename T>
color<T> load_pixel(const abi::pixel_layout& layout, const std::byte* first,
                    pixel_place at) noexcept {
  if (!at.is_in(layout)) return {};
  const std::byte* row = first + at.row_offset(layout);
  if (layout.channel_bytes == 1) return load_pixel_of<T, 8>(layout, row + at.x * 4L);
  if (layout.channel_bytes == 2) return load_pixel_of<T, 16>(layout, row + at.x * 8L);
  return load_pixel_of<T, 32>(layout, row + at.x * 16L);
}

// Outside the image it does nothing.
template <typename T>
void store_pixel(const abi::pixel_layout& layout, std::byte* first, pixel_place at,
                 const color<T>& value) noexcept {
  if (!at.is_in(layout)) return;
  std::byte* row = first + at.row_offset(layout);
  if (layout.channel_bytes == 1) return store_pixel_of<8>(layout, row + at.x * 4L, value);
  if (layout.channel_bytes == 2) return store_pixel_of<16>(layout, row + at.x * 8L, value);
  store_pixel_of<32>(layout, row + at.x * 16L, value);
}

}  // namespace sycl::detail
