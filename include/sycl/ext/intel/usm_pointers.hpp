// sycl_ext_intel_usm_address_spaces. Device and host allocations are both global memory.
#pragma once

#include <sycl/multi_ptr.hpp>

namespace sycl {
namespace ext::intel {

#define SPOKE_USM_POINTERS(kind)                                                  \
  template <typename T, access::decorated Decoration = access::decorated::legacy> \
  using kind##_ptr = global_ptr<T, Decoration>;                                   \
  template <typename T>                                                           \
  using raw_##kind##_ptr = raw_global_ptr<T>;                                     \
  template <typename T>                                                           \
  using decorated_##kind##_ptr = decorated_global_ptr<T>;
SPOKE_USM_POINTERS(device)
SPOKE_USM_POINTERS(host)
#undef SPOKE_USM_POINTERS

}  // namespace ext::intel
}  // namespace sycl
