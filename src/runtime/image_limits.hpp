// The limits of images, which are the same on every device that has aspect::image.
#pragma once

#include <cstddef>
#include <cstdint>

namespace spoke::runtime::image_limits {

inline constexpr std::uint32_t read_images = 128;
inline constexpr std::uint32_t write_images = 64;
inline constexpr std::uint32_t samplers = 32;
inline constexpr std::size_t size_2d = 16384;  // in each dimension; also of 1D images
inline constexpr std::size_t size_3d = 2048;
inline constexpr std::size_t buffer_size = std::size_t{1} << 27;

}  // namespace spoke::runtime::image_limits
