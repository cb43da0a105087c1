// How the pixels of a sampled or unsampled image lie in the buffer that holds them.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/abi/object.hpp>

namespace spoke::abi {

enum class channel_kind : std::uint8_t { unorm, signed_integer, unsigned_integer, floating };

// A pixel has four channels. Dimension 0 is the width, and varies fastest.
struct pixel_layout {
  std::size_t pitch[2];  // bytes from one row to the next, and from one slice to the next
  std::int32_t extent[3];
  channel_kind kind;
  std::uint8_t channel_bytes;
  bool blue_first;

  std::size_t pixel_bytes() const noexcept { return std::size_t{4} * channel_bytes; }
  std::size_t pixels() const noexcept { return std::size_t{1} * extent[0] * extent[1] * extent[2]; }
  // Up to the end of the last pixel: the user's memory need not have the padding after it.
  std::size_t used_bytes() const noexcept {
    return (extent[2] - 1) * pitch[1] + (extent[1] - 1) * pitch[0] + extent[0] * pixel_bytes();
  }
};

// `format` is a sycl::image_format. `pitch` has one element fewer than `extent`, or is null for the
// smallest pitches. Throws if they describe no image.
SPOKE_EXPORT pixel_layout lay_out_pixels(int format, list<std::size_t> extent,
                                         const std::size_t* pitch);

}  // namespace spoke::abi
