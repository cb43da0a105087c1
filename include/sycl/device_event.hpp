#pragma once

#include <sycl/detail/launch_queries.hpp>

namespace sycl {

class device_event {
 public:
  explicit device_event(detail::in_kernel) noexcept {}

  // Each work-item has already copied its share.
  void wait() noexcept { __spoke_barrier(spoke::abi::scope::work_group); }
};

}  // namespace sycl
