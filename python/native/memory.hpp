#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/usm.hpp>

namespace spoke::python {

// Bytes that the device of `home` can reach. The Python class that derives from it keeps them
// alive.
struct memory {
  sycl::queue home;
  std::uintptr_t first;
  std::size_t bytes;
  bool is_on_host;  // the host can reach them too
  bool is_read_only;

  void* data() const { return reinterpret_cast<void*>(first); }
};

}  // namespace spoke::python
