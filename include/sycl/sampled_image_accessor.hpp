#pragma once

#include <sycl/detail/image_accessor_base.hpp>
#include <sycl/detail/pixel_sampling.hpp>
#include <sycl/image_sampler.hpp>

namespace sycl {
namespace detail {

template <typename Derived, typename Bytes, typename DataT, int Dimensions>
class sampled_accessor_base : public image_accessor_base<Derived, Bytes, DataT, Dimensions> {
  using base = image_accessor_base<Derived, Bytes, DataT, Dimensions>;

 public:
  template <typename CoordT>
  DataT read(const CoordT& coordinates) const noexcept {
    return base::to_pixel(sample_pixels<typename base::channel, Dimensions>(
        this->layout_, this->bytes_.begin(), sampler_,
        coordinate_of<float, 0, Dimensions>(coordinates),
        coordinate_of<float, 1, Dimensions>(coordinates),
        coordinate_of<float, 2, Dimensions>(coordinates)));
  }

 protected:
  template <typename, typename, typename, int>
  friend class sampled_accessor_base;

  template <typename Image, typename... Handler>
  sampled_accessor_base(Image& image, const property_list& properties, Handler&... commands)
      : base(image, properties, commands...), sampler_(image.sampler_) {}

  template <typename OtherDerived, typename Other>
  explicit sampled_accessor_base(
      const sampled_accessor_base<OtherDerived, Bytes, Other, Dimensions>& other) noexcept
      : base(other), sampler_(other.sampler_) {}

 private:
  image_sampler sampler_;
};

}  // namespace detail

template <typename DataT, int Dimensions, image_target AccessTarget = image_target::device>
class sampled_image_accessor
    : public detail::sampled_accessor_base<sampled_image_accessor<DataT, Dimensions, AccessTarget>,
                                           detail::image_bytes<access_mode::read, AccessTarget>,
                                           DataT, Dimensions> {
  using base = typename sampled_image_accessor::sampled_accessor_base;

 public:
  template <typename AllocatorT>
  sampled_image_accessor(sampled_image<Dimensions, AllocatorT>& image, handler& commands,
                         const property_list& properties = {})
      : base(image, properties, commands) {}

  template <typename T, typename base::template if_requalified<T> = 0>
  sampled_image_accessor(const sampled_image_accessor<T, Dimensions, AccessTarget>& other) noexcept
      : base(other) {}
};

template <typename DataT, int Dimensions>
class host_sampled_image_accessor
    : public detail::sampled_accessor_base<host_sampled_image_accessor<DataT, Dimensions>,
                                           host_accessor<std::byte, 1, access_mode::read>, DataT,
                                           Dimensions> {
  using base = typename host_sampled_image_accessor::sampled_accessor_base;

 public:
  template <typename AllocatorT>
  host_sampled_image_accessor(sampled_image<Dimensions, AllocatorT>& image,
                              const property_list& properties = {})
      : base(image, properties) {}

  template <typename T, typename base::template if_requalified<T> = 0>
  host_sampled_image_accessor(const host_sampled_image_accessor<T, Dimensions>& other) noexcept
      : base(other) {}
};

}  // namespace sycl

template <typename T, int D, sycl::image_target Target>
struct std::hash<sycl::sampled_image_accessor<T, D, Target>>
    : sycl::detail::hash_by_state<sycl::sampled_image_accessor<T, D, Target>> {};
template <typename T, int D>
struct std::hash<sycl::host_sampled_image_accessor<T, D>>
    : sycl::detail::hash_by_state<sycl::host_sampled_image_accessor<T, D>> {};
