// sycl_ext_oneapi_get_kernel_info: asks about a kernel by its name.
#pragma once

#include <sycl/kernel_bundle.hpp>
#include <sycl/queue.hpp>

namespace sycl::ext::oneapi {

template <typename KernelName, typename Param>
typename Param::return_type get_kernel_info(const context& owner) {
  return get_kernel_bundle<KernelName, bundle_state::executable>(owner)
      .template get_kernel<KernelName>()
      .template get_info<Param>();
}

template <typename KernelName, typename Param>
typename Param::return_type get_kernel_info(const context& owner, const device& target) {
  return get_kernel_bundle<KernelName, bundle_state::executable>(owner, {target})
      .template get_kernel<KernelName>()
      .template get_info<Param>(target);
}

template <typename KernelName, typename Param>
typename Param::return_type get_kernel_info(const queue& where) {
  return oneapi::get_kernel_info<KernelName, Param>(where.get_context(), where.get_device());
}

}  // namespace sycl::ext::oneapi
