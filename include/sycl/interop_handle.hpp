#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/handle.hpp>

namespace sycl {

// What a host task may take as its parameter. It offers no native handles.
class interop_handle {
 public:
  backend get_backend() const noexcept { return backend_; }

 private:
  friend detail::internals;
  explicit interop_handle(backend which) noexcept : backend_(which) {}

  backend backend_;
};

}  // namespace sycl
