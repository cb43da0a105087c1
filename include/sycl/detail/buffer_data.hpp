// Where a buffer's host memory and first contents come from, and where its last ones go.
#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <sycl/abi/memory.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/exception.hpp>

namespace sycl::detail {

// Host memory from a buffer's allocator, taken when it is first asked for.
template <typename Allocator>
class allocated_elements {
  using element = typename Allocator::value_type;

 public:
  allocated_elements(const Allocator& allocator, std::size_t count)
      : allocator_(allocator), count_(count) {}
  allocated_elements(allocated_elements&& other) noexcept
      : allocator_(std::move(other.allocator_)),
        count_(other.count_),
        first_(std::exchange(other.first_, nullptr)) {}
  ~allocated_elements() {
    if (first_ != nullptr) allocator_.deallocate(first_, count_);
  }

  std::size_t size() const noexcept { return count_; }

  element* data() {
    if (first_ != nullptr || count_ == 0) return first_;
    first_ = allocator_.allocate(count_);
    if (first_ == nullptr)
      throw exception(errc::memory_allocation, "a buffer's allocator returned a null pointer.");
    return first_;
  }

  // As abi::set_host_allocator calls it.
  void operator()(const void* result) { *static_cast<void**>(const_cast<void*>(result)) = data(); }

 private:
  Allocator allocator_;
  std::size_t count_;
  element* first_ = nullptr;
};

template <typename Allocator, typename Iterator>
allocated_elements<Allocator> copy_elements(const Allocator& allocator, Iterator first,
                                            Iterator last) {
  using category = typename std::iterator_traits<Iterator>::iterator_category;
  if constexpr (std::is_base_of_v<std::forward_iterator_tag, category>) {
    allocated_elements<Allocator> copy(allocator,
                                       static_cast<std::size_t>(std::distance(first, last)));
    std::uninitialized_copy(first, last, copy.data());
    return copy;
  } else {  // it can be read only once
    const std::vector<typename Allocator::value_type> all(first, last);
    return detail::copy_elements(allocator, all.begin(), all.end());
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
