#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>

#include <sycl/detail/image_base.hpp>
#include <sycl/unsampled_image_accessor.hpp>

namespace sycl {
namespace detail {

// What an output iterator takes. An image's bytes reach it as a sequence of these.
template <typename Iterator, typename = void>
struct written_element {
  using value = typename std::iterator_traits<Iterator>::value_type;
  using type = std::conditional_t<std::is_void_v<value>, std::byte, value>;
};
template <typename Inserter>
struct written_element<Inserter, std::void_t<typename Inserter::container_type>> {
  using type = typename Inserter::container_type::value_type;
};

}  // namespace detail

template <int Dimensions, typename AllocatorT>
class unsampled_image
    : public detail::image_base<unsampled_image<Dimensions, AllocatorT>, Dimensions, AllocatorT> {
  using base = detail::image_base<unsampled_image, Dimensions, AllocatorT>;
  using pitch_type = detail::image_pitch<Dimensions>;

 public:
  // Each source of data comes with and without a pitch, and with and without an allocator.
#define SPOKE_CONSTRUCTORS(bytes, ...)                                                   \
  unsampled_image(__VA_ARGS__, const range<Dimensions>& extent,                          \
                  const property_list& properties = {})                                  \
      : base(bytes, format, extent, nullptr, AllocatorT(), properties) {}                \
  unsampled_image(__VA_ARGS__, const range<Dimensions>& extent, AllocatorT allocator,    \
                  const property_list& properties = {})                                  \
      : base(bytes, format, extent, nullptr, allocator, properties) {}                   \
  unsampled_image(__VA_ARGS__, const range<Dimensions>& extent, const pitch_type& pitch, \
                  const property_list& properties = {})                                  \
      : base(bytes, format, extent, &pitch, AllocatorT(), properties) {}                 \
  unsampled_image(__VA_ARGS__, const range<Dimensions>& extent, const pitch_type& pitch, \
                  AllocatorT allocator, const property_list& properties = {})            \
      : base(bytes, format, extent, &pitch, allocator, properties) {}
  SPOKE_CONSTRUCTORS(static_cast<std::byte*>(nullptr), image_format format)
  SPOKE_CONSTRUCTORS(static_cast<std::byte*>(data), void* data, image_format format)
  SPOKE_CONSTRUCTORS(std::static_pointer_cast<std::byte>(data), std::shared_ptr<void>& data,
                     image_format format)
#undef SPOKE_CONSTRUCTORS

  AllocatorT get_allocator() const { return this->bytes_.get_allocator(); }

  template <typename DataT, access_mode Mode = detail::default_access_mode<DataT>,
            image_target Target = image_target::device>
  unsampled_image_accessor<DataT, Dimensions, Mode, Target> get_access(
      handler& commands, const property_list& properties = {}) {
    return {*this, commands, properties};
  }

  template <typename DataT, access_mode Mode = detail::default_access_mode<DataT>>
  host_unsampled_image_accessor<DataT, Dimensions, Mode> get_host_access(
      const property_list& properties = {}) {
    return {*this, properties};
  }

  // The destination gets the image's bytes, in its format and with its pitch.
  template <typename Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    write_finally_to(destination);
  }

  void set_write_back(bool enabled = true) { this->bytes_.set_write_back(enabled); }

 private:
  friend detail::internals;
  unsampled_image(detail::handle bytes, image_format format, const range<Dimensions>& extent)
      : base(std::move(bytes), format, extent) {}

  void write_finally_to(std::nullptr_t) { this->bytes_.set_final_data(nullptr); }

  template <typename T>
  void write_finally_to(T* memory) {
    this->bytes_.set_final_data(reinterpret_cast<std::byte*>(memory));
  }

  template <typename T>
  void write_finally_to(const std::weak_ptr<T>& memory) {
    write_finally_to(memory.lock());
  }

  template <typename T>
  void write_finally_to(const std::shared_ptr<T>& memory) {
    this->bytes_.set_final_data(
        std::weak_ptr<std::byte>(std::reinterpret_pointer_cast<std::byte>(memory)));
  }

  template <typename Iterator>
  void write_finally_to(const Iterator& destination) {
    using element = typename detail::written_element<Iterator>::type;
    const std::size_t count = this->layout_.used_bytes() / sizeof(element);
    detail::abi::set_final_data(
        this->state(), detail::make_callback([destination, count](const void* contents) {
          Iterator to = destination;
          for (std::size_t i = 0; i < count; ++i, ++to) {
            element next;  // the bytes need not be aligned for it
            __builtin_memcpy(static_cast<void*>(&next),
                             static_cast<const std::byte*>(contents) + i * sizeof(element),
                             sizeof(element));
            *to = next;
          }
        }));
  }
};

}  // namespace sycl

template <int Dimensions, typename Allocator>
struct std::hash<sycl::unsampled_image<Dimensions, Allocator>>
    : sycl::detail::hash_by_state<sycl::unsampled_image<Dimensions, Allocator>> {};
