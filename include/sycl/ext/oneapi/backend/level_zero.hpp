// What the make_* functions take for Level Zero. The members' names are the extension's.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include <sycl/interop.hpp>

using pi_native_handle [[deprecated("use the ze_*_handle_t itself")]] = std::uintptr_t;

namespace sycl {

namespace ext::oneapi::level_zero {
enum class ownership { transfer, keep };
}

namespace level_zero = ext::oneapi::level_zero;

namespace detail {

using ze_ownership = ext::oneapi::level_zero::ownership;

template <typename Handle>
struct ze_input {
  Handle NativeHandle;
  ze_ownership Ownership = ze_ownership::transfer;
};

// A leak is better than destroying another runtime's context.
struct ze_context_input {
  ze_context_handle_t NativeHandle;
  std::vector<device> DeviceList;
  ze_ownership Ownership = ze_ownership::keep;
};

struct ze_queue_input {
  ze_queue_input() = default;
  ze_queue_input(ze_queue native, const device& target,
                 ze_ownership ownership = ze_ownership::transfer, property_list properties = {})
      : NativeHandle(native), Device(target), Ownership(ownership), Properties(properties) {}
  // For the context's first device.
  ze_queue_input(ze_command_queue_handle_t native, ze_ownership ownership = ze_ownership::transfer)
      : NativeHandle(native), Ownership(ownership) {}

  abi::device* target() const noexcept { return Device ? internals::state(*Device) : nullptr; }

  ze_queue NativeHandle;
  std::optional<device> Device;
  ze_ownership Ownership = ze_ownership::transfer;
  property_list Properties;
};

struct ze_kernel_input {
  kernel_bundle<bundle_state::executable> KernelBundle;
  ze_kernel_handle_t NativeHandle;
  ze_ownership Ownership = ze_ownership::transfer;
};

template <typename Input>
abi::foreign to_foreign(const Input& input) noexcept {
  abi::foreign passed{id_of(backend::level_zero), 0, input.Ownership == ze_ownership::transfer};
  if constexpr (!std::is_same_v<Input, ze_queue_input>) {
    passed.value = to_handle(input.NativeHandle);
  } else if (const auto* list = std::get_if<ze_command_list_handle_t>(&input.NativeHandle)) {
    passed.value = to_handle(*list);
    passed.is_immediate_list = true;
  } else {
    passed.value = to_handle(*std::get_if<ze_command_queue_handle_t>(&input.NativeHandle));
  }
  return passed;
}

}  // namespace detail
}  // namespace sycl

#include <sycl/ext/oneapi/backend/level_zero_2022.hpp>
