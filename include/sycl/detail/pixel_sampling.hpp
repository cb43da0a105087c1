// Samples an image by the formulas of OpenCL's "Image Addressing and Filtering", with weights in
// full single precision.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/detail/pixel_formats.hpp>
#include <sycl/image_sampler.hpp>

namespace sycl::detail {

// The two pixels around a coordinate on one axis. The nearest filter takes the first.
struct pixel_pair {
  std::int32_t first = 0;
  std::int32_t second = 0;
  float second_weight = 0;

  std::int32_t index(bool takes_second) const noexcept { return takes_second ? second : first; }
  float weight(bool takes_second) const noexcept {
    return takes_second ? second_weight : 1 - second_weight;
  }
};

inline pixel_pair pixels_around(float coordinate, std::int32_t size,
                                const image_sampler& sampler) noexcept {
  const auto length = static_cast<float>(size);
  const bool normalized = sampler.coordinate == coordinate_normalization_mode::normalized;
  const bool repeats = sampler.addressing == addressing_mode::repeat;
  float position = normalized ? coordinate * length : coordinate;
  if (repeats || sampler.addressing == addressing_mode::mirrored_repeat) {
    const float whole = normalized ? coordinate : coordinate / length;
    position = length * (repeats ? whole - __builtin_floorf(whole)
                                 : __builtin_fabsf(whole - 2 * __builtin_rintf(whole * 0.5F)));
  }
  if (sampler.filtering == filtering_mode::linear) position -= 0.5F;
  // Anything further out, and not a number, samples as this does, and this fits an integer.
  position = __builtin_fminf(__builtin_fmaxf(position, -2), length);

  const float below = __builtin_floorf(position);
  const auto address = [&](std::int32_t index) {
    if (sampler.addressing == addressing_mode::clamp) return index;
    if (index < 0) return repeats ? size - 1 : 0;
    return index < size ? index : repeats ? 0 : size - 1;
  };
  const auto first = static_cast<std::int32_t>(below);
  return {address(first), address(first + 1), position - below};
}

template <typename T, int Dimensions>
color<T> sample_pixels(const abi::pixel_layout& layout, const std::byte* first,
                       const image_sampler& sampler, float s, float t, float r) noexcept {
  const pixel_pair x = pixels_around(s, layout.extent[0], sampler);
  const pixel_pair y = Dimensions > 1 ? pixels_around(t, layout.extent[1], sampler) : pixel_pair();
  const pixel_pair z = Dimensions > 2 ? pixels_around(r, layout.extent[2], sampler) : pixel_pair();
  if (sampler.filtering == filtering_mode::nearest)
    return load_pixel<T>(layout, first, {x.first, y.first, z.first});

  float red = 0, green = 0, blue = 0, alpha = 0;
  for (int corner = 0; corner < 1 << Dimensions; ++corner) {
    const bool right = (corner & 1) != 0, down = (corner & 2) != 0, back = (corner & 4) != 0;
    const float weight = x.weight(right) * y.weight(down) * z.weight(back);
    const color<float> pixel =
        load_pixel<float>(layout, first, {x.index(right), y.index(down), z.index(back)});
    red += weight * pixel.channels[0];
    green += weight * pixel.channels[1];
    blue += weight * pixel.channels[2];
    alpha += weight * pixel.channels[3];
  }
  return {{convert_channel<T>(red), convert_channel<T>(green), convert_channel<T>(blue),
           convert_channel<T>(alpha)}};
}

}  // namespace sycl::detail
