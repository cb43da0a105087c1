// The kernels of the loaded binaries, as bundles see them. Each name is one id, in an image of its
// own, and stands for all the entries that its launches made. Thread-safe.
#pragma once

#include <vector>

#include <sycl/abi/image.hpp>

#include "runtime/bundles/device_image.hpp"

namespace spoke::runtime {

std::vector<ref<device_image>> application_images();

// Null if the kernel is not the application's.
ref<device_image> application_image_of(const kernel_id& id);

// Null if its image is not registered.
const kernel_id* id_of(const abi::kernel& entry);

}  // namespace spoke::runtime
