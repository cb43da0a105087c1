#pragma once

#include <cstddef>
#include <memory>

#include <sycl/detail/image_base.hpp>
#include <sycl/sampled_image_accessor.hpp>

namespace sycl {

template <int Dimensions, typename AllocatorT>
class sampled_image
    : public detail::image_base<sampled_image<Dimensions, AllocatorT>, Dimensions, AllocatorT> {
  using base = detail::image_base<sampled_image, Dimensions, AllocatorT>;
  using pitch_type = detail::image_pitch<Dimensions>;

 public:
  sampled_image(const void* data, image_format format, image_sampler sampler,
                const range<Dimensions>& extent, const property_list& properties = {})
      : base(static_cast<const std::byte*>(data), format, extent, nullptr, {}, properties),
        sampler_(sampler) {}
  sampled_image(const void* data, image_format format, image_sampler sampler,
                const range<Dimensions>& extent, const pitch_type& pitch,
                const property_list& properties = {})
      : base(static_cast<const std::byte*>(data), format, extent, &pitch, {}, properties),
        sampler_(sampler) {}

  sampled_image(std::shared_ptr<const void>& data, image_format format, image_sampler sampler,
                const range<Dimensions>& extent, const property_list& properties = {})
      : base(std::static_pointer_cast<const std::byte>(data), format, extent, nullptr, {},
             properties),
        sampler_(sampler) {}
  sampled_image(std::shared_ptr<const void>& data, image_format format, image_sampler sampler,
                const range<Dimensions>& extent, const pitch_type& pitch,
                const property_list& properties = {})
      : base(std::static_pointer_cast<const std::byte>(data), format, extent, &pitch, {},
             properties),
        sampler_(sampler) {}

  template <typename DataT, image_target Target = image_target::device>
  sampled_image_accessor<DataT, Dimensions, Target> get_access(
      handler& commands, const property_list& properties = {}) {
    return {*this, commands, properties};
  }

  template <typename DataT>
  host_sampled_image_accessor<DataT, Dimensions> get_host_access(
      const property_list& properties = {}) {
    return {*this, properties};
  }

 private:
  friend detail::internals;
  template <typename, typename, typename, int>
  friend class detail::sampled_accessor_base;

  sampled_image(detail::handle bytes, image_format format, const range<Dimensions>& extent,
                image_sampler sampler)
      : base(std::move(bytes), format, extent), sampler_(sampler) {}

  image_sampler sampler_;
};

}  // namespace sycl

template <int Dimensions, typename Allocator>
struct std::hash<sycl::sampled_image<Dimensions, Allocator>>
    : sycl::detail::hash_by_state<sycl::sampled_image<Dimensions, Allocator>> {};
