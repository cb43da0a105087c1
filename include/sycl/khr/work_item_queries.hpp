// sycl_khr_work_item_queries: the calling work-item of an nd_range kernel, from any function.
#pragma once

#include <cstddef>

#include <sycl/nd_item.hpp>
#include <sycl/version.hpp>

namespace sycl {
namespace detail {

// These describe the nd_range that the user gave, whatever was launched for it.
inline std::size_t users_offset(int axis) { return __spoke_recall(offset_slot + axis, 0); }
inline std::size_t users_group_id(int axis) {
  return __spoke_recall(group_id_slot + axis, __spoke_group_id(axis));
}
inline std::size_t users_group_count(int axis) {
  return __spoke_recall(group_count_slot + axis, __spoke_group_count(axis));
}

}  // namespace detail

namespace khr {

template <int Dimensions>
nd_item<Dimensions> this_nd_item() {
  return detail::nd_item_in_group(detail::query_all<id<Dimensions>, detail::users_group_id>(),
                                  detail::query_all<range<Dimensions>, detail::users_group_count>(),
                                  detail::query_all<id<Dimensions>, detail::users_offset>());
}

template <int Dimensions>
group<Dimensions> this_group() {
  return this_nd_item<Dimensions>().get_group();
}

inline sycl::sub_group this_sub_group() { return sycl::sub_group(detail::in_kernel{}); }

}  // namespace khr
}  // namespace sycl
