#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include <sycl/access.hpp>

namespace sycl {

template <typename T>
class buffer_allocator {
 public:
  using value_type = T;

  buffer_allocator() = default;
  template <typename U>
  buffer_allocator(const buffer_allocator<U>&) noexcept {}

  T* allocate(std::size_t count) {
    if (count > SIZE_MAX / sizeof(T)) throw std::bad_array_new_length();
    return static_cast<T*>(::operator new(count * sizeof(T), alignment()));
  }
  void deallocate(T* memory, std::size_t) noexcept { ::operator delete(memory, alignment()); }

  friend bool operator==(buffer_allocator, buffer_allocator) noexcept { return true; }
  friend bool operator!=(buffer_allocator, buffer_allocator) noexcept { return false; }

 private:
  static constexpr std::align_val_t alignment() noexcept {
    return std::align_val_t{alignof(T) > 128 ? alignof(T) : 128};
  }
};

}  // namespace sycl
