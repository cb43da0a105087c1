// Describes to the runtime what handler::set_arg is given, and launches a sycl::kernel.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include <sycl/abi/bundles.hpp>
#include <sycl/access.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/id.hpp>
#include <sycl/kernel.hpp>

namespace sycl::ext::oneapi::experimental {

class raw_kernel_arg;
template <typename DataT, typename PropertyListT>
class work_group_memory;

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

template <typename T>
abi::argument argument_of(const T& value) noexcept {
  if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return {abi::argument_kind::pointer, value, sizeof(void*)};
  } else if constexpr (std::is_same_v<T, ext::oneapi::experimental::raw_kernel_arg>) {
    return internals::state(value);
  } else {
    static_assert(is_device_copyable_v<T>,
                  "a kernel's argument must be an accessor, a pointer or device-copyable");
    return {std::is_integral_v<T>         ? abi::argument_kind::integer
            : std::is_floating_point_v<T> ? abi::argument_kind::floating_point
                                          : abi::argument_kind::value,
            std::addressof(value), sizeof(T)};
  }
}

template <typename T, typename List>
abi::argument argument_of(
    const ext::oneapi::experimental::work_group_memory<T, List>& memory) noexcept {
  return internals::state(memory);
}

template <typename T, int Dimensions>
abi::argument argument_of(const local_accessor<T, Dimensions>& memory) noexcept {
  return {abi::argument_kind::local_memory, nullptr, memory.byte_size()};
}

template <typename T, int Dimensions, access_mode Mode, target Target, access::placeholder P>
abi::argument argument_of(const accessor<T, Dimensions, Mode, Target, P>& elements) noexcept {
  if constexpr (Target == target::local)
    return {abi::argument_kind::local_memory, nullptr, elements.get_size()};
  else
    return {abi::argument_kind::accessor, internals::state(elements), 0};
}

template <int Dimensions = 1>
void launch_object(abi::command_group* group, const kernel& code, const abi::launch& shape,
                   const id<Dimensions>& offset = {}) {
  std::size_t by_axis[3] = {};
  for (int axis = 0; axis < Dimensions; ++axis) by_axis[axis] = offset[Dimensions - 1 - axis];
  abi::set_kernel_object(group, internals::state(code), shape, by_axis);
}

}  // namespace sycl::detail
