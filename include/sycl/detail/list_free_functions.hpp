// Tells the runtime of the kernels in source that it has had compiled.
#pragma once

#include <type_traits>

#include <sycl/abi/free_functions.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/detail/kernel_entry.hpp>

// The newest entry of this library's list.
extern "C" {
[[gnu::used]] SPOKE_EXPORT inline const spoke::abi::listed_function* __spoke_listed_functions =
    nullptr;
}

namespace sycl::detail {

struct listed_name : abi::listed_function {
  template <typename Function>
  listed_name(const char* name, Function* function) noexcept
      : listed_function{
            __spoke_listed_functions, reinterpret_cast<void (*)()>(function), name, nullptr, {}} {
    static_assert(std::is_function_v<Function>, "a registered name must name a kernel function");
    __spoke_listed_functions = this;
  }
};

// It may run once for each file that defines the function.
template <auto* Function, typename Body, char... Symbol>
[[gnu::constructor]] void list_free_function() {
  static constexpr char spelling[] = {'[', 'T', ' ', '=', ' ', Symbol..., ']', '\0'};
  // Without a tag it is no kernel of the application.
  const abi::kernel* entry = __spoke_kernel(&kernel_entry<unnamed_kernel, Body, Body>, sizeof(Body),
                                            alignof(Body), spelling, nullptr);
  static abi::listed_function listed;
  if (listed.entry != nullptr) return;
  listed = {__spoke_listed_functions, reinterpret_cast<void (*)()>(Function), nullptr, entry,
            Body::parameters};
  __spoke_listed_functions = &listed;
}

}  // namespace sycl::detail
