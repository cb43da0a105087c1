// sycl_ext_oneapi_free_function_queries: the calling work-item, from any function.
#pragma once

#include <sycl/item.hpp>
#include <sycl/khr/work_item_queries.hpp>

namespace sycl::ext::oneapi {
namespace this_work_item {

template <int Dimensions>
nd_item<Dimensions> get_nd_item() {
  return khr::this_nd_item<Dimensions>();
}

template <int Dimensions>
group<Dimensions> get_work_group() {
  return khr::this_group<Dimensions>();
}

inline sycl::sub_group get_sub_group() { return khr::this_sub_group(); }

}  // namespace this_work_item

// The older spellings.
namespace experimental {

using khr::this_group;
using khr::this_nd_item;
using khr::this_sub_group;

template <int Dimensions>
item<Dimensions> this_item() {
  return item<Dimensions>(sycl::detail::in_kernel{},
                          sycl::detail::query_all<id<Dimensions>, __spoke_global_id>(),
                          sycl::detail::query_all<range<Dimensions>, __spoke_global_size>());
}

template <int Dimensions>
id<Dimensions> this_id() {
  return this_item<Dimensions>().get_id();
}

}  // namespace experimental
}  // namespace sycl::ext::oneapi
