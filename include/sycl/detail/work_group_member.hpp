// The members that `group` and `nd_item` have in common.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/access.hpp>
#include <sycl/detail/launch_queries.hpp>
#include <sycl/device_event.hpp>
#include <sycl/id.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::detail {

// Where a work-group lies in the user's nd_range. It is held and not asked of the built-ins,
// because one launched group of a reduction stands in for many, and because a copy may outlive its
// kernel.
template <int Dimensions>
struct group_place {
  id<Dimensions> group_id;
  range<Dimensions> group_count;
  range<Dimensions> local_size;
  range<Dimensions> global_size;

  bool is_at(const group_place& other) const noexcept {
    return group_id == other.group_id && group_count == other.group_count &&
           local_size == other.local_size;
  }
};

template <int Dimensions>
group_place<Dimensions> launched_place() noexcept {
  return {query_all<id<Dimensions>, __spoke_group_id>(),
          query_all<range<Dimensions>, __spoke_group_count>(),
          query_all<range<Dimensions>, __spoke_local_size>(),
          query_all<range<Dimensions>, __spoke_global_size>()};
}

template <typename To, typename From>
device_event copy_with_group(To* to, std::size_t to_stride, From* from, std::size_t from_stride,
                             std::size_t count) noexcept {
  in_every_item([=] {
    const std::size_t member =
        (__spoke_item_id(2) * __spoke_local_size(1) + __spoke_item_id(1)) * __spoke_local_size(0) +
        __spoke_item_id(0);
    for (std::size_t first = 0; first < count; first += local_linear_size())
      if (const std::size_t i = first + member; i < count)
        to[i * to_stride] = from[i * from_stride];
  });
  return device_event(in_kernel{});
}

template <int Dimensions>
class work_group_member {
 public:
  static constexpr int dimensions = Dimensions;

  id<Dimensions> get_local_id() const noexcept {
    return query_all<id<Dimensions>, __spoke_local_id>();
  }
  std::size_t get_local_id(int dimension) const noexcept {
    return component(get_local_id(), dimension);
  }
  range<Dimensions> get_local_range() const noexcept { return place_.local_size; }
  std::size_t get_local_range(int dimension) const noexcept {
    return component(place_.local_size, dimension);
  }
  range<Dimensions> get_group_range() const noexcept { return place_.group_count; }
  std::size_t get_group_range(int dimension) const noexcept {
    return component(place_.group_count, dimension);
  }
  range<Dimensions> get_global_range() const noexcept { return place_.global_size; }
  std::size_t get_global_range(int dimension) const noexcept {
    return component(place_.global_size, dimension);
  }
  std::size_t get_local_linear_id() const noexcept {
    return linear_index(get_local_id(), place_.local_size);
  }
  std::size_t get_group_linear_id() const noexcept {
    return linear_index(place_.group_id, place_.group_count);
  }

  // `stride` spaces the elements in global memory.
  template <typename To, access::address_space ToSpace, access::decorated ToDecoration,
            typename From, access::address_space FromSpace, access::decorated FromDecoration,
            only_if<std::is_same_v<To, std::remove_const_t<From>>> = 0>
  device_event async_work_group_copy(multi_ptr<To, ToSpace, ToDecoration> to,
                                     multi_ptr<From, FromSpace, FromDecoration> from,
                                     std::size_t count, std::size_t stride = 1) const noexcept {
    constexpr bool to_local = ToSpace == access::address_space::local_space;
    return detail::copy_with_group(to.get(), to_local ? 1 : stride, from.get(),
                                   to_local ? stride : 1, count);
  }

  // For callers that name the type and pass what converts to these pointers.
  template <typename T>
  device_event async_work_group_copy(not_deduced<local_ptr<T>> to, not_deduced<global_ptr<T>> from,
                                     std::size_t count, std::size_t stride = 1) const noexcept {
    return detail::copy_with_group(to.get(), 1, from.get(), stride, count);
  }
  template <typename T>
  device_event async_work_group_copy(not_deduced<global_ptr<T>> to, not_deduced<local_ptr<T>> from,
                                     std::size_t count, std::size_t stride = 1) const noexcept {
    return detail::copy_with_group(to.get(), stride, from.get(), 1, count);
  }

  template <typename... Events>
  void wait_for(Events...) const noexcept {
    device_event(in_kernel{}).wait();
  }

  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const {
    atomic_fence(memory_order::acq_rel, memory_scope::work_group);
  }

 protected:
  explicit work_group_member(const group_place<Dimensions>& place) noexcept : place_(place) {}

  const group_place<Dimensions>& place() const noexcept { return place_; }

 private:
  group_place<Dimensions> place_;
};

}  // namespace sycl::detail
