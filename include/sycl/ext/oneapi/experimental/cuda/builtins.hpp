// sycl_ext_oneapi_cuda_tex_cache_read: a load of data that the kernel never writes.
#pragma once

#include <sycl/version.hpp>

namespace sycl::ext::oneapi::experimental::cuda {

template <typename T>
T ldg(const T* address) {
  return *address;
}

}  // namespace sycl::ext::oneapi::experimental::cuda
