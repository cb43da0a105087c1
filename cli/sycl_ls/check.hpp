#pragma once

#include <string>

#include <sycl/device.hpp>

namespace spoke::sycl_ls {

// Runs two small kernels, one of them in the largest work-groups that the device claims. Returns
// what it did, and throws on an error or a wrong result.
std::string check_device(const sycl::device& device);

}  // namespace spoke::sycl_ls
