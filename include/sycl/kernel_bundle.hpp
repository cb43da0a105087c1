// Declares kernels and bundles, so that templates can name them.
#pragma once

#include <sycl/context.hpp>

namespace sycl {

enum class bundle_state { input, object, executable };

class kernel {
 public:
  kernel() = delete;
};

class kernel_id;

template <bundle_state State>
class kernel_bundle;

template <typename KernelName>
kernel_id get_kernel_id();

template <typename KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner);

}  // namespace sycl
