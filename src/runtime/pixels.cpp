// Checks an image's format, range and pitch.
#include <sycl/abi/pixels.hpp>

#include <iterator>

#include "runtime/errors.hpp"

namespace spoke::abi {
namespace {

struct pixel_format {
  channel_kind kind;
  std::uint8_t channel_bytes;
  bool blue_first = false;
};

// In the order of sycl::image_format. Three of its names have blue before green by a misprint:
// like the others, those formats hold red, green, blue and alpha.
constexpr pixel_format formats[] = {{channel_kind::unorm, 1},
                                    {channel_kind::unorm, 2},
                                    {channel_kind::signed_integer, 1},
                                    {channel_kind::signed_integer, 2},
                                    {channel_kind::signed_integer, 4},
                                    {channel_kind::unsigned_integer, 1},
                                    {channel_kind::unsigned_integer, 2},
                                    {channel_kind::unsigned_integer, 4},
                                    {channel_kind::floating, 2},
                                    {channel_kind::floating, 4},
                                    {channel_kind::unorm, 1, true}};

// Coordinates are ints, and the sampler needs a little room past the edge.
constexpr std::size_t max_extent = std::size_t{1} << 30;

std::size_t checked_product(std::size_t bytes, std::size_t count) {
  std::size_t product = 0;
  if (__builtin_mul_overflow(bytes, count, &product) || product > PTRDIFF_MAX)
    fail(error_kind::memory_allocation,
         "an image is larger than the limit of {} bytes. Check its range and pitch for a negative "
         "or overflowed size.",
         PTRDIFF_MAX);
  return product;
}

pixel_layout lay_out(int format, list<std::size_t> extent, const std::size_t* pitch) {
  if (format < 0 || format >= std::ssize(formats))
    fail(error_kind::invalid, "{} is not an image_format. Use one of its enumerators.", format);
  const auto [kind, channel_bytes, blue_first] = formats[format];
  pixel_layout layout{{}, {1, 1, 1}, kind, channel_bytes, blue_first};

  for (std::size_t i = 0; i < extent.count; ++i) {
    if (extent.first[i] == 0 || extent.first[i] > max_extent)
      fail(error_kind::invalid,
           "an image has {} pixels in dimension {}, but needs from 1 to {}. Change its range.",
           extent.first[i], i, max_extent);
    layout.extent[i] = static_cast<std::int32_t>(extent.first[i]);
  }

  std::size_t step = layout.pixel_bytes();
  for (std::size_t i = 0; i < 2; ++i) {
    const std::size_t least = checked_product(step, layout.extent[i]);
    step = layout.pitch[i] = pitch != nullptr && i + 1 < extent.count ? pitch[i] : least;
    if (step < least || step % layout.pixel_bytes() != 0)
      fail(error_kind::invalid,
           "an image's {} pitch is {}, but must be at least {} and a multiple of {}, the size of a "
           "pixel. Give the pitch in bytes.",
           i == 0 ? "row" : "slice", step, least, layout.pixel_bytes());
  }
  checked_product(step, layout.extent[2]);
  return layout;
}

}  // namespace

pixel_layout lay_out_pixels(int format, list<std::size_t> extent, const std::size_t* pitch) {
  return runtime::at_boundary([&] { return lay_out(format, extent, pitch); });
}

}  // namespace spoke::abi
