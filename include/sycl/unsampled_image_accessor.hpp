#pragma once

#include <type_traits>

#include <sycl/detail/image_accessor_base.hpp>

namespace sycl {
namespace detail {

template <typename Derived, typename Bytes, typename DataT, int Dimensions, access_mode Mode>
class unsampled_accessor_base : public image_accessor_base<Derived, Bytes, DataT, Dimensions> {
  using base = image_accessor_base<Derived, Bytes, DataT, Dimensions>;
  using typename base::channel;

  static_assert(Mode == access_mode::read || Mode == access_mode::write ||
                    Mode == access_mode::read_write,
                "an image accessor's mode is read, write or read_write");
  static_assert(!std::is_const_v<DataT> || Mode == access_mode::read,
                "an accessor to const pixels must have access_mode::read");

 public:
  template <typename CoordT, access_mode M = Mode, only_if<M != access_mode::write> = 0>
  DataT read(const CoordT& coordinates) const noexcept {
    return base::to_pixel(
        load_pixel<channel>(this->layout_, this->bytes_.begin(), place_of(coordinates)));
  }

  template <typename CoordT, access_mode M = Mode, only_if<M != access_mode::read> = 0>
  void write(const CoordT& coordinates, const DataT& value) const {
    store_pixel(this->layout_, this->bytes_.begin(), place_of(coordinates),
                color<channel>{{value[0], value[1], value[2], value[3]}});
  }

 protected:
  using base::base;

 private:
  template <typename CoordT>
  static pixel_place place_of(const CoordT& coordinates) noexcept {
    return {coordinate_of<int, 0, Dimensions>(coordinates),
            coordinate_of<int, 1, Dimensions>(coordinates),
            coordinate_of<int, 2, Dimensions>(coordinates)};
  }
};

}  // namespace detail

template <typename DataT, int Dimensions, access_mode AccessMode,
          image_target AccessTarget = image_target::device>
class unsampled_image_accessor
    : public detail::unsampled_accessor_base<
          unsampled_image_accessor<DataT, Dimensions, AccessMode, AccessTarget>,
          detail::image_bytes<AccessMode, AccessTarget>, DataT, Dimensions, AccessMode> {
  using base = typename unsampled_image_accessor::unsampled_accessor_base;

 public:
  template <typename AllocatorT>
  unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT>& image, handler& commands,
                           const property_list& properties = {})
      : base(image, properties, commands) {}

  template <typename T, typename base::template if_requalified<T> = 0>
  unsampled_image_accessor(
      const unsampled_image_accessor<T, Dimensions, AccessMode, AccessTarget>& other) noexcept
      : base(other) {}
};

template <typename DataT, int Dimensions = 1,
          access_mode AccessMode = detail::default_access_mode<DataT>>
class host_unsampled_image_accessor
    : public detail::unsampled_accessor_base<
          host_unsampled_image_accessor<DataT, Dimensions, AccessMode>,
          host_accessor<std::byte, 1, AccessMode>, DataT, Dimensions, AccessMode> {
  using base = typename host_unsampled_image_accessor::unsampled_accessor_base;

 public:
  template <typename AllocatorT>
  host_unsampled_image_accessor(unsampled_image<Dimensions, AllocatorT>& image,
                                const property_list& properties = {})
      : base(image, properties) {}

  template <typename T, typename base::template if_requalified<T> = 0>
  host_unsampled_image_accessor(
      const host_unsampled_image_accessor<T, Dimensions, AccessMode>& other) noexcept
      : base(other) {}
};

template <typename T, int D, access_mode Mode, image_target Target>
struct is_property_of<property::no_init, unsampled_image_accessor<T, D, Mode, Target>>
    : std::true_type {};
template <typename T, int D, access_mode Mode>
struct is_property_of<property::no_init, host_unsampled_image_accessor<T, D, Mode>>
    : std::true_type {};

}  // namespace sycl

template <typename T, int D, sycl::access_mode Mode, sycl::image_target Target>
struct std::hash<sycl::unsampled_image_accessor<T, D, Mode, Target>>
    : sycl::detail::hash_by_state<sycl::unsampled_image_accessor<T, D, Mode, Target>> {};
template <typename T, int D, sycl::access_mode Mode>
struct std::hash<sycl::host_unsampled_image_accessor<T, D, Mode>>
    : sycl::detail::hash_by_state<sycl::host_unsampled_image_accessor<T, D, Mode>> {};
