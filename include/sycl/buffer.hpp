#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

#include <sycl/abi/memory.hpp>
#include <sycl/access.hpp>
#include <sycl/buffer_allocator.hpp>
#include <sycl/buffer_properties.hpp>
#include <sycl/detail/buffer_base.hpp>
#include <sycl/detail/buffer_data.hpp>

namespace sycl {

template <typename T, int Dimensions, typename AllocatorT>
class buffer : public detail::buffer_base<Dimensions> {
  using base = detail::buffer_base<Dimensions>;
  using element = std::remove_const_t<T>;
  using host_data = detail::abi::host_data;
  using extent_type = range<Dimensions>;

  template <typename Container>
  using if_container = detail::only_if<
      Dimensions == 1 &&
      std::is_convertible_v<decltype(std::data(std::declval<Container&>())), const T*> &&
      std::is_integral_v<decltype(std::size(std::declval<Container&>()))>>;
  template <typename Iterator>
  using if_iterator =
      detail::only_if<Dimensions == 1 &&
                      std::is_base_of_v<std::input_iterator_tag, typename std::iterator_traits<
                                                                     Iterator>::iterator_category>>;
  template <typename U>
  using if_element = detail::only_if<std::is_same_v<const std::remove_extent_t<U>, const T>>;
  template <typename U, int OtherDimensions>
  using reinterpreted = buffer<
      U, OtherDimensions,
      typename std::allocator_traits<AllocatorT>::template rebind_alloc<std::remove_const_t<U>>>;

 public:
  using value_type = T;
  using reference = value_type&;
  using const_reference = const value_type&;
  using allocator_type = AllocatorT;

  buffer(const extent_type& extent, AllocatorT allocator, const property_list& properties = {})
      : buffer(extent, host_data::none, nullptr, {}, allocator, properties) {}
  buffer(const extent_type& extent, const property_list& properties = {})
      : buffer(extent, host_data::none, nullptr, {}, AllocatorT(), properties) {}

  buffer(element* data, const extent_type& extent, AllocatorT allocator,
         const property_list& properties = {})
      : buffer(extent, use_of<T>, data, {}, allocator, properties) {}
  buffer(element* data, const extent_type& extent, const property_list& properties = {})
      : buffer(extent, use_of<T>, data, {}, AllocatorT(), properties) {}

  template <typename U, if_element<U> = 0>
  buffer(const U* data, const extent_type& extent, AllocatorT allocator,
         const property_list& properties = {})
      : buffer(extent, host_data::read_only, data, {}, allocator, properties) {}
  template <typename U, if_element<U> = 0>
  buffer(const U* data, const extent_type& extent, const property_list& properties = {})
      : buffer(extent, host_data::read_only, data, {}, AllocatorT(), properties) {}

  template <typename U, if_element<U> = 0>
  buffer(const std::shared_ptr<U>& data, const extent_type& extent, AllocatorT allocator,
         const property_list& properties = {})
      : buffer(extent, use_of<U>, data.get(), detail::keep_alive<std::shared_ptr<const void>>(data),
               allocator, properties) {}
  template <typename U, if_element<U> = 0>
  buffer(const std::shared_ptr<U>& data, const extent_type& extent,
         const property_list& properties = {})
      : buffer(data, extent, AllocatorT(), properties) {}

  template <typename U, typename Deleter, if_element<U> = 0>
  buffer(std::unique_ptr<U, Deleter>&& data, const extent_type& extent, AllocatorT allocator,
         const property_list& properties = {})
      : buffer(std::shared_ptr<U>(std::move(data)), extent, allocator, properties) {}
  template <typename U, typename Deleter, if_element<U> = 0>
  buffer(std::unique_ptr<U, Deleter>&& data, const extent_type& extent,
         const property_list& properties = {})
      : buffer(std::move(data), extent, AllocatorT(), properties) {}

  template <typename Container, if_container<Container> = 0>
  buffer(Container& container, AllocatorT allocator, const property_list& properties = {})
      : buffer(std::data(container), extent_type(std::size(container)), allocator, properties) {}
  template <typename Container, if_container<Container> = 0>
  buffer(Container& container, const property_list& properties = {})
      : buffer(container, AllocatorT(), properties) {}

  template <typename Iterator, if_iterator<Iterator> = 0>
  buffer(Iterator first, Iterator last, AllocatorT allocator, const property_list& properties = {})
      : buffer(adopt(detail::copy_elements(for_elements(allocator), first, last), allocator,
                     properties)) {}
  template <typename Iterator, if_iterator<Iterator> = 0>
  buffer(Iterator first, Iterator last, const property_list& properties = {})
      : buffer(first, last, AllocatorT(), properties) {}

  buffer(buffer& parent, const id<Dimensions>& offset, const extent_type& extent)
      : base(parent, sizeof(T), offset, extent), allocator_(parent.allocator_) {}

  std::size_t byte_size() const noexcept { return this->size() * sizeof(T); }
  std::size_t get_size() const { return byte_size(); }
  AllocatorT get_allocator() const { return allocator_; }

  template <access_mode Mode = detail::default_access_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& commands) {
    return {*this, commands};
  }
  template <access_mode Mode = detail::default_access_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler& commands, extent_type part,
                                                   id<Dimensions> offset = {}) {
    return {*this, commands, part, offset};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(extent_type part,
                                                                id<Dimensions> offset = {}) {
    return {*this, part, offset};
  }

  template <typename... Args>
  auto get_access(Args&&... args) {
    return accessor(*this, std::forward<Args>(args)...);
  }
  template <typename... Args>
  auto get_host_access(Args&&... args) {
    return host_accessor(*this, std::forward<Args>(args)...);
  }

  template <typename Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    detail::abi::set_final_data(this->state(),
                                detail::final_data_writer<T>(destination, this->size()));
  }

  template <typename U, int OtherDimensions>
  reinterpreted<U, OtherDimensions> reinterpret(range<OtherDimensions> extent) const {
    detail::check_reinterpretation(byte_size(), detail::box_of(sizeof(U), extent, extent));
    using result = reinterpreted<U, OtherDimensions>;
    return detail::internals::make<result>(detail::handle::share(this->state()), extent,
                                           typename result::allocator_type(allocator_));
  }

  template <typename U, int OtherDimensions = Dimensions>
  reinterpreted<U, OtherDimensions> reinterpret() const {
    if constexpr (OtherDimensions == 1) {
      return reinterpret<U>(range<1>(byte_size() / sizeof(U)));
    } else {
      static_assert(OtherDimensions == Dimensions && sizeof(U) == sizeof(T),
                    "this reinterpretation needs a range");
      return reinterpret<U>(this->get_range());
    }
  }

 private:
  friend detail::internals;
  buffer(detail::handle state, const extent_type& extent, const AllocatorT& allocator)
      : base(std::move(state), extent), allocator_(allocator) {}

  // With the default allocator, host memory is left to the runtime.
  buffer(const extent_type& extent, host_data use, const void* data, detail::abi::callback owner,
         const AllocatorT& allocator, const property_list& properties)
      : base(extent, {sizeof(T), alignof(T), use, data}, owner, properties), allocator_(allocator) {
    if constexpr (!std::is_same_v<AllocatorT, buffer_allocator<element>>)
      detail::abi::set_host_allocator(
          this->state(), detail::make_callback(
                             detail::allocated_elements(for_elements(allocator), extent.size())));
  }

  template <typename U>
  static constexpr host_data use_of =
      std::is_const_v<U> || std::is_const_v<T> ? host_data::read_only : host_data::written_back;

  static auto for_elements(const AllocatorT& allocator) {
    return typename std::allocator_traits<AllocatorT>::template rebind_alloc<element>(allocator);
  }

  template <typename Elements>
  static buffer adopt(Elements copy, const AllocatorT& allocator, const property_list& properties) {
    const extent_type extent(copy.size());
    const void* data = copy.data();
    return {extent,    host_data::initialized,
            data,      detail::make_callback(std::move(copy)),
            allocator, properties};
  }

  [[no_unique_address]] AllocatorT allocator_;
};

template <typename Iterator, typename Allocator, typename = typename Allocator::value_type>
buffer(Iterator, Iterator, Allocator, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1, Allocator>;
template <typename Iterator>
buffer(Iterator, Iterator, const property_list& = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1>;
template <typename T, int Dimensions, typename Allocator, typename = typename Allocator::value_type>
buffer(const T*, const range<Dimensions>&, Allocator, const property_list& = {})
    -> buffer<T, Dimensions, Allocator>;
template <typename T, int Dimensions>
buffer(const T*, const range<Dimensions>&, const property_list& = {}) -> buffer<T, Dimensions>;
template <typename T>
buffer(const T*, std::size_t, const property_list& = {}) -> buffer<T, 1>;
template <typename T, int Dimensions>
buffer(const std::shared_ptr<T>&, const range<Dimensions>&, const property_list& = {})
    -> buffer<std::remove_extent_t<T>, Dimensions>;
template <typename T, typename Deleter, int Dimensions>
buffer(std::unique_ptr<T, Deleter>&&, const range<Dimensions>&, const property_list& = {})
    -> buffer<std::remove_extent_t<T>, Dimensions>;
template <typename Container, typename Allocator, typename = typename Allocator::value_type>
buffer(Container&, Allocator, const property_list& = {})
    -> buffer<typename Container::value_type, 1, Allocator>;
template <typename Container, typename = decltype(std::data(std::declval<Container&>()))>
buffer(Container&, const property_list& = {}) -> buffer<typename Container::value_type, 1>;

}  // namespace sycl

template <typename T, int Dimensions, typename Allocator>
struct std::hash<sycl::buffer<T, Dimensions, Allocator>>
    : sycl::detail::hash_by_state<sycl::buffer<T, Dimensions, Allocator>> {};
