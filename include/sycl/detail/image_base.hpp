// What sampled and unsampled images share. An image is a buffer of bytes and a layout.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include <sycl/abi/interop.hpp>
#include <sycl/abi/pixels.hpp>
#include <sycl/buffer.hpp>

namespace sycl {

enum class image_format {
  r8g8b8a8_unorm,
  r16g16b16a16_unorm,
  r8g8b8a8_sint,
  r16g16b16a16_sint,
  r32b32g32a32_sint,
  r8g8b8a8_uint,
  r16g16b16a16_uint,
  r32b32g32a32_uint,
  r16b16g16a16_sfloat,
  r32g32b32a32_sfloat,
  b8g8r8a8_unorm
};

enum class image_target { device, host_task };

using image_allocator = buffer_allocator<std::byte>;

template <int Dimensions = 1, typename AllocatorT = image_allocator>
class sampled_image;
template <int Dimensions = 1, typename AllocatorT = image_allocator>
class unsampled_image;

namespace property::image {

struct use_host_ptr : buffer::use_host_ptr {};
struct use_mutex : buffer::use_mutex {
  using buffer::use_mutex::use_mutex;
};
struct context_bound : buffer::context_bound {
  using buffer::context_bound::context_bound;
};

}  // namespace property::image

#define SPOKE_PROPERTY_OF_IMAGES(name)                                                           \
  template <int D, typename Allocator>                                                           \
  struct is_property_of<property::image::name, sampled_image<D, Allocator>> : std::true_type {}; \
  template <int D, typename Allocator>                                                           \
  struct is_property_of<property::image::name, unsampled_image<D, Allocator>> : std::true_type {};
SPOKE_PROPERTY_OF_IMAGES(use_host_ptr)
SPOKE_PROPERTY_OF_IMAGES(use_mutex)
SPOKE_PROPERTY_OF_IMAGES(context_bound)
#undef SPOKE_PROPERTY_OF_IMAGES

namespace detail {

// Takes the place of the pitch of a one-dimensional image, which has none.
class no_pitch {
  explicit no_pitch(int, int, int);
};

template <int Dimensions>
using image_pitch =
    std::conditional_t<Dimensions == 1, no_pitch, range<Dimensions == 1 ? 1 : Dimensions - 1>>;

template <typename Derived, int Dimensions, typename Allocator>
class image_base {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "an image has 1, 2 or 3 dimensions");
  static_assert(sizeof(typename Allocator::value_type) == 1,
                "an image's allocator must allocate in units of std::byte");

 public:
  range<Dimensions> get_range() const { return extent_; }
  std::size_t size() const noexcept { return extent_.size(); }
  std::size_t byte_size() const noexcept { return layout_.pitch[1] * layout_.extent[2]; }

  template <int D = Dimensions, only_if<(D > 1)> = 0>
  range<D - 1> get_pitch() const {
    if constexpr (D == 2)
      return {layout_.pitch[0]};
    else
      return {layout_.pitch[0], layout_.pitch[1]};
  }

  template <typename Property>
  bool has_property() const noexcept {
    return bytes_.template has_property<Property>();
  }
  template <typename Property>
  Property get_property() const {
    return bytes_.template get_property<Property>();
  }

  friend bool operator==(const Derived& a, const Derived& b) { return a.bytes_ == b.bytes_; }
  friend bool operator!=(const Derived& a, const Derived& b) { return a.bytes_ != b.bytes_; }

 protected:
  friend internals;
  template <typename, typename, typename, int>
  friend class image_accessor_base;

  // `data` is a plain or shared pointer to bytes, which may be const, or null.
  template <typename Pointer>
  image_base(const Pointer& data, image_format format, const range<Dimensions>& extent,
             const image_pitch<Dimensions>* pitch, const Allocator& allocator,
             const property_list& properties)
      : extent_(extent),
        layout_(lay_out(format, extent, pitch)),
        bytes_(data, range<1>(layout_.used_bytes()), allocator, properties) {
    abi::describe_as_image(state(), static_cast<int>(format), Dimensions, layout_);
  }

  // Over the user's native image.
  image_base(handle bytes, image_format format, const range<Dimensions>& extent)
      : extent_(extent),
        layout_(lay_out(format, extent, nullptr)),
        bytes_(internals::make<buffer<std::byte, 1, Allocator>>(
            std::move(bytes), range<1>(layout_.used_bytes()), Allocator())) {
    abi::describe_as_image(state(), static_cast<int>(format), Dimensions, layout_);
  }

  abi::object* state() const noexcept { return internals::state(bytes_); }

  range<Dimensions> extent_;
  abi::pixel_layout layout_;
  buffer<std::byte, 1, Allocator> bytes_;

 private:
  static abi::pixel_layout lay_out(image_format format, const range<Dimensions>& extent,
                                   const image_pitch<Dimensions>* pitch) {
    std::size_t sizes[Dimensions];
    std::size_t pitches[Dimensions] = {};
    for (int i = 0; i < Dimensions; ++i) sizes[i] = extent[i];
    if constexpr (Dimensions > 1)
      for (int i = 0; pitch != nullptr && i < Dimensions - 1; ++i) pitches[i] = (*pitch)[i];
    return abi::lay_out_pixels(static_cast<int>(format), {sizes, Dimensions},
                               pitch != nullptr ? pitches : nullptr);
  }
};

}  // namespace detail
}  // namespace sycl
