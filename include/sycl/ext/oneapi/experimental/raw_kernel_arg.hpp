// sycl_ext_oneapi_raw_kernel_arg: an argument whose type is not known to the program.
#pragma once

#include <cstddef>

#include <sycl/detail/kernel_arguments.hpp>

namespace sycl::ext::oneapi::experimental {

// handler::set_arg copies the bytes.
class raw_kernel_arg {
 public:
  raw_kernel_arg(const void* bytes, std::size_t count) noexcept : bytes_(bytes), count_(count) {}

 private:
  friend sycl::detail::internals;
  sycl::detail::abi::argument state() const noexcept {
    return {sycl::detail::abi::argument_kind::bytes, bytes_, count_};
  }

  const void* bytes_;
  std::size_t count_;
};

}  // namespace sycl::ext::oneapi::experimental
