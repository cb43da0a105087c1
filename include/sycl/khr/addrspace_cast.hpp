// sycl_khr_static_addrspace_cast and sycl_khr_dynamic_addrspace_cast.
#pragma once

#include <sycl/multi_ptr.hpp>
#include <sycl/version.hpp>

namespace sycl::khr {

template <access::address_space Space, typename ElementType>
multi_ptr<ElementType, Space, access::decorated::no> static_addrspace_cast(ElementType* address) {
  return multi_ptr<ElementType, Space, access::decorated::no>(address);
}

template <access::address_space Space, typename ElementType, access::decorated Decoration>
multi_ptr<ElementType, Space, Decoration> static_addrspace_cast(
    generic_ptr<ElementType, Decoration> address) {
  return multi_ptr<ElementType, Space, Decoration>(address.get());
}

template <access::address_space Space, typename ElementType>
multi_ptr<ElementType, Space, access::decorated::no> dynamic_addrspace_cast(ElementType* address) {
  return sycl::address_space_cast<Space, access::decorated::no>(address);
}

template <access::address_space Space, typename ElementType, access::decorated Decoration>
multi_ptr<ElementType, Space, Decoration> dynamic_addrspace_cast(
    generic_ptr<ElementType, Decoration> address) {
  return sycl::address_space_cast<Space, Decoration>(address.get());
}

}  // namespace sycl::khr
