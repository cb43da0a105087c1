// Marks a kernel for the compiler.
#pragma once

#include <cstddef>

#include <sycl/abi/image.hpp>

// The compiler replaces each call with the address of the entry's descriptor.
extern "C" const spoke::abi::kernel* __spoke_kernel(void (*entry)(const void*),
                                                    std::size_t closure_size,
                                                    std::size_t closure_alignment) noexcept;

namespace sycl::detail {

struct unnamed_kernel;

// `Kernel` is the user's function object. `Body` holds it and calls it for one work-item.
template <typename Name, typename Kernel, typename Body>
void kernel_entry(const void* closure) {
  (*static_cast<const Body*>(closure))();
}

template <typename Name, typename Kernel, typename Body>
const spoke::abi::kernel& kernel_of() {
  return *__spoke_kernel(&kernel_entry<Name, Kernel, Body>, sizeof(Body), alignof(Body));
}

}  // namespace sycl::detail
