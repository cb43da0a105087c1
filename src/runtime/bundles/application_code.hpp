// Answers the questions that a sycl::kernel takes, for a kernel of the application.
#pragma once

#include <functional>
#include <memory>

#include <sycl/abi/image.hpp>

#include "runtime/bundles/device_image.hpp"

namespace spoke::runtime {

// `entry` is asked each time, and throws once the kernel's binary is unloaded.
std::unique_ptr<kernel_code> make_application_code(context& owner, const constant_values& values,
                                                   std::function<const abi::kernel&()> entry);

}  // namespace spoke::runtime
