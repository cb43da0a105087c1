// Where a buffer's first contents come from, and where its last ones go.
#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <sycl/abi/memory.hpp>
#include <sycl/buffer_allocator.hpp>
#include <sycl/detail/box.hpp>
#include <sycl/property_list.hpp>

namespace sycl::detail {

// Host memory from a buffer's allocator.
template <typename Allocator>
class allocated_elements {
 public:
  allocated_elements(const Allocator& allocator, std::size_t count)
      : allocator_(allocator), count_(count), first_(allocator_.allocate(count)) {
    if (first_ == nullptr && count != 0)
      throw exception(errc::memory_allocation, "a buffer's allocator returned a null pointer.");
  }
  allocated_elements(allocated_elements&& other) noexcept
      : allocator_(other.allocator_),
        count_(other.count_),
        first_(std::exchange(other.first_, nullptr)) {}
  ~allocated_elements() {
    if (first_ != nullptr) allocator_.deallocate(first_, count_);
  }

  auto* data() const noexcept { return first_; }

 private:
  Allocator allocator_;
  std::size_t count_;
  typename Allocator::value_type* first_;
};

template <typename T, typename Allocator>
class buffer_factory {
  using element = std::remove_const_t<T>;
  using elements =
      allocated_elements<typename std::allocator_traits<Allocator>::template rebind_alloc<element>>;

 public:
  template <int Dimensions>
  buffer_factory(const range<Dimensions>& extent, const Allocator& allocator,
                 const property_list& properties)
      : bytes_(abi::bytes_in(box_of<T>(extent, extent))),
        allocator_(allocator),
        properties_(values_of(properties)) {}

  // With the default allocator, host memory is left to the runtime, which may never need any.
  handle without_data() const {
    if constexpr (std::is_same_v<Allocator, buffer_allocator<element>>)
      return create(abi::host_data::none, nullptr, {});
    else
      return adopt(abi::host_data::uninitialized, elements(allocator_, bytes_ / sizeof(T)));
  }

  template <typename U>
  handle over(U* data) const {
    return data == nullptr ? without_data() : create(use_of<U>, data, {});
  }

  template <typename U>
  handle over(const std::shared_ptr<U>& data) const {
    return data == nullptr ? without_data() : create(use_of<U>, data.get(), keep_alive(data));
  }

  template <typename Iterator>
  handle copy_of(Iterator first) const {
    elements memory(allocator_, bytes_ / sizeof(T));
    std::uninitialized_copy_n(first, bytes_ / sizeof(T), memory.data());
    return adopt(abi::host_data::initialized, std::move(memory));
  }

 private:
  template <typename U>
  static constexpr abi::host_data use_of =
      std::is_const_v<U> || std::is_const_v<T> ? abi::host_data::read_only
                                               : abi::host_data::written_back;

  handle adopt(abi::host_data use, elements memory) const {
    const void* data = memory.data();
    return create(use, data, keep_alive(std::move(memory)));
  }

  handle create(abi::host_data use, const void* data, abi::callback owner) const {
    return handle(abi::create_buffer(bytes_, alignof(T), use, data, owner, properties_));
  }

  std::size_t bytes_;
  const Allocator& allocator_;
  const abi::properties& properties_;
};

// A sequence whose length is known before it is read. Input iterators can be read only once.
template <typename T, typename Iterator>
auto counted_sequence(Iterator first, Iterator last) {
  using category = typename std::iterator_traits<Iterator>::iterator_category;
  if constexpr (std::is_base_of_v<std::forward_iterator_tag, category>) {
    struct sequence {
      Iterator first;
      std::size_t count;
      Iterator begin() const { return first; }
      std::size_t size() const { return count; }
    };
    return sequence{first, static_cast<std::size_t>(std::distance(first, last))};
  } else {
    return std::vector<std::remove_const_t<T>>(first, last);
  }
}

template <typename T>
abi::callback final_data_writer(std::nullptr_t, std::size_t) {
  return {};
}

template <typename T, typename Iterator>
abi::callback final_data_writer(Iterator destination, std::size_t count) {
  if constexpr (std::is_pointer_v<Iterator>)
    if (destination == nullptr) return {};
  return make_callback([destination, count](const void* contents) {
    Iterator to = destination;
    for (std::size_t i = 0; i < count; ++i, ++to) *to = static_cast<const T*>(contents)[i];
  });
}

template <typename T, typename U>
abi::callback final_data_writer(std::weak_ptr<U> destination, std::size_t count) {
  return make_callback([destination, count](const void* contents) {
    if (const std::shared_ptr<U> to = destination.lock())
      for (std::size_t i = 0; i < count; ++i) to.get()[i] = static_cast<const T*>(contents)[i];
  });
}

template <typename T, typename U>
abi::callback final_data_writer(std::shared_ptr<U> destination, std::size_t count) {
  return final_data_writer<T>(std::weak_ptr<U>(destination), count);
}

}  // namespace sycl::detail
