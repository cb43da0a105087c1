// sycl_ext_oneapi_user_defined_reductions. Spoke's own group algorithms take any type and any
// operation, so the scratchpad goes unused.
#pragma once

#include <sycl/ext/oneapi/experimental/group_helpers.hpp>
#include <sycl/joint_algorithms.hpp>

namespace sycl::ext::oneapi::experimental {

template <typename Group, std::size_t Extent, typename... Rest>
auto reduce_over_group(group_with_scratchpad<Group, Extent> helper, Rest... rest) {
  return sycl::reduce_over_group(helper.get_group(), rest...);
}

template <typename Group, std::size_t Extent, typename... Rest>
auto joint_reduce(group_with_scratchpad<Group, Extent> helper, Rest... rest) {
  return sycl::joint_reduce(helper.get_group(), rest...);
}

}  // namespace sycl::ext::oneapi::experimental
