// Marks a kernel for the compiler.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/abi/image.hpp>
#include <sycl/abi/launch.hpp>
#include <sycl/detail/kernel_attributes.hpp>

// The compiler replaces each call with the address of the entry's descriptor. `spelling` is a
// constant that holds "[T = the kernel's name]".
extern "C" const spoke::abi::kernel* __spoke_kernel(void (*entry)(const void*),
                                                    std::size_t closure_size,
                                                    std::size_t closure_alignment,
                                                    const char* spelling, const void* name_tag,
                                                    int dimensions = 0, int kind = 0) noexcept;

namespace sycl::ext::oneapi::experimental {
struct properties_tag {};
template <typename Values>
class properties;
}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

struct unnamed_kernel;

template <typename Name, typename Kernel>
using kernel_name_for = std::conditional_t<std::is_same_v<Name, unnamed_kernel>, Kernel, Name>;

// Defined in ext/oneapi/kernel_properties/properties.hpp.
template <typename List>
struct kernel_properties;

// Void if the function object gives none.
template <typename Kernel>
auto own_properties(Kernel* kernel)
    -> decltype(kernel->get(ext::oneapi::experimental::properties_tag()));
void own_properties(const void*);

template <typename T>
inline constexpr bool is_property_list = false;
template <typename Values>
inline constexpr bool is_property_list<ext::oneapi::experimental::properties<Values>> = true;

template <typename Kernel>
using own_properties_of =
    std::decay_t<decltype(detail::own_properties(static_cast<Kernel*>(nullptr)))>;

// `Kernel` is the user's function object. `Body` holds it and calls it for one work-item.
template <typename Name, typename Kernel, typename Body>
void kernel_entry(const void* closure) {
  if constexpr (is_property_list<own_properties_of<Kernel>>)
    kernel_properties<own_properties_of<Kernel>>::declare_attributes();
  (*static_cast<const Body*>(closure))();
}

template <typename T>
constexpr const char* spelling_of() {
  return __PRETTY_FUNCTION__;
}

// Has one address wherever `Name` is the same type. It is not const, so that no linker folds two.
template <typename Name>
inline char name_tag = 0;

using spoke::abi::launch_kind;

// The shape of its launches serves to compile it ahead of time.
template <typename Name, typename Kernel, typename Body, int Dimensions = 0,
          launch_kind Kind = launch_kind::nd_range>
const spoke::abi::kernel& kernel_of() {
  using name = kernel_name_for<Name, Kernel>;
  constexpr const char* spelling = spelling_of<name>();
  return *__spoke_kernel(&kernel_entry<Name, Kernel, Body>, sizeof(Body), alignof(Body), spelling,
                         &name_tag<name>, Dimensions, static_cast<int>(Kind));
}

}  // namespace sycl::detail
