#pragma once

#include <cstddef>
#include <string>
#include <type_traits>

#include <sycl/usm.hpp>

namespace sycl {

template <typename T, usm::alloc Kind, std::size_t Alignment = 0>
class usm_allocator : public detail::without_properties {
  static_assert(Kind == usm::alloc::host || Kind == usm::alloc::shared,
                "containers use their memory on the host: choose usm::alloc::host or shared");

 public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <typename U>
  struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator() = delete;
  usm_allocator(const context& where, const device& owner, const property_list& = {})
      : context_(where), device_(owner) {
    sycl::malloc(0, owner, where, Kind);  // throws if the device can never have such memory
  }
  usm_allocator(const queue& where, const property_list& = {})
      : usm_allocator(where.get_context(), where.get_device()) {}
  template <typename U>
  usm_allocator(const usm_allocator<U, Kind, Alignment>& other) noexcept
      : context_(other.context_), device_(other.device_) {}

  // Containers go on using an allocator that they have moved from, so moving copies.
  usm_allocator(const usm_allocator&) = default;
  usm_allocator& operator=(const usm_allocator&) = default;

  T* allocate(std::size_t count) {
    T* memory = sycl::aligned_alloc<T>(Alignment, count, device_, context_, Kind);
    if (memory == nullptr && count != 0)
      throw exception(errc::memory_allocation, "usm_allocator could not allocate " +
                                                   std::to_string(count) + " elements of " +
                                                   std::to_string(sizeof(T)) + " bytes.");
    return memory;
  }

  void deallocate(T* memory, std::size_t) { sycl::free(static_cast<void*>(memory), context_); }

  template <typename U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator==(const usm_allocator<U, OtherKind, OtherAlignment>& other) const {
    return Kind == OtherKind && Alignment == OtherAlignment && context_ == other.context_ &&
           device_ == other.device_;
  }
  template <typename U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator!=(const usm_allocator<U, OtherKind, OtherAlignment>& other) const {
    return !(*this == other);
  }

 private:
  template <typename, usm::alloc, std::size_t>
  friend class usm_allocator;

  context context_;
  device device_;
};

}  // namespace sycl
