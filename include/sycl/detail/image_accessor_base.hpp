// What the four image accessors share: an accessor to the image's bytes, and their layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sycl/accessor.hpp>
#include <sycl/detail/image_base.hpp>
#include <sycl/detail/pixel_formats.hpp>
#include <sycl/host_accessor.hpp>
#include <sycl/vec.hpp>

namespace sycl::detail {

template <access_mode Mode, image_target Target>
using image_bytes = accessor<std::byte, 1, Mode,
                             Target == image_target::device ? target::device : target::host_task>;

// Coordinates are a number in one dimension, and otherwise a vec.
template <typename Number, int Axis, int Dimensions, typename Coordinates>
Number coordinate_of(const Coordinates& coordinates) noexcept {
  if constexpr (Axis >= Dimensions) {
    return 0;
  } else if constexpr (Dimensions == 1) {
    return static_cast<Number>(coordinates);
  } else {
    static_assert(std::is_same_v<typename Coordinates::element_type, Number> &&
                      Coordinates::size() == (Dimensions == 2 ? 2 : 4),
                  "the coordinates of an image of 2 or 3 dimensions are int2 or int4 if it is "
                  "unsampled, and float2 or float4 if it is sampled");
    return coordinates[Axis];
  }
}

template <typename Derived, typename Bytes, typename DataT, int Dimensions>
class image_accessor_base {
 public:
  using value_type =
      std::conditional_t<std::is_const_v<typename Bytes::value_type>, const DataT, DataT>;
  using reference = value_type&;
  using const_reference = const DataT&;

  std::size_t size() const noexcept { return layout_.pixels(); }

  template <typename Property>
  bool has_property() const noexcept {
    return std::is_same_v<Property, property::no_init> && no_init_;
  }
  template <typename Property>
  Property get_property() const {
    return (no_init_ ? property_list{no_init} : property_list{}).template get_property<Property>();
  }

  friend bool operator==(const Derived& a, const Derived& b) { return a.bytes_ == b.bytes_; }
  friend bool operator!=(const Derived& a, const Derived& b) { return a.bytes_ != b.bytes_; }

 protected:
  friend internals;
  template <typename, typename, typename, int>
  friend class image_accessor_base;

  using pixel = std::remove_const_t<DataT>;
  using element = typename pixel::element_type;
  using channel = std::conditional_t<std::is_integral_v<element>, element, float>;
  static_assert(std::is_same_v<pixel, vec<std::int32_t, 4>> ||
                    std::is_same_v<pixel, vec<std::uint32_t, 4>> ||
                    std::is_same_v<pixel, vec<float, 4>> || std::is_same_v<pixel, vec<half, 4>>,
                "an image's pixels are accessed as int4, uint4, float4 or half4");

  template <typename Other>
  using if_requalified = only_if<std::is_same_v<const Other, const DataT> &&
                                 std::is_const_v<typename Bytes::value_type>>;

  template <typename Image, typename... Handler>
  image_accessor_base(Image& image, const property_list& properties, Handler&... commands)
      : bytes_(image.bytes_, commands...,
               must_keep_padding(image.layout_) ? property_list{} : properties),
        layout_(image.layout_),
        no_init_(properties.has_property<property::no_init>()) {}

  template <typename OtherDerived, typename Other>
  explicit image_accessor_base(
      const image_accessor_base<OtherDerived, Bytes, Other, Dimensions>& other) noexcept
      : bytes_(other.bytes_), layout_(other.layout_), no_init_(other.no_init_) {}

  abi::object* state() const noexcept { return internals::state(bytes_); }

  static pixel to_pixel(const color<channel>& value) noexcept {
    const auto& [red, green, blue, alpha] = value.channels;
    return pixel(element(red), element(green), element(blue), element(alpha));
  }

  Bytes bytes_;
  abi::pixel_layout layout_;
  bool no_init_;

 private:
  // The bytes between rows may be the user's, so `no_init` must not discard them.
  static bool must_keep_padding(const abi::pixel_layout& layout) noexcept {
    return !std::is_const_v<value_type> &&
           layout.used_bytes() != layout.pixels() * layout.pixel_bytes();
  }
};

}  // namespace sycl::detail
