// sycl_khr_max_work_group_queries. Only the total is limited: a launch that exceeds a GPU's grid in
// one dimension is split.
#pragma once

#include <cstddef>

#include <sycl/info.hpp>

namespace sycl::khr::info::device {

struct max_work_group_range_size
    : sycl::detail::number_info<std::size_t, sycl::detail::fact::max_groups> {};

template <int Dimensions = 3>
struct max_work_group_range {
  using return_type = range<Dimensions>;
  static return_type get(spoke::abi::device* device) {
    return_type counts;
    for (int i = 0; i < Dimensions; ++i) counts[i] = max_work_group_range_size::get(device);
    return counts;
  }
};

}  // namespace sycl::khr::info::device
