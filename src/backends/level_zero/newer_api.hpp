// The parts of Level Zero after 1.4 that Spoke uses. The headers that it builds with may lack them.
#pragma once

#include <cstdint>

#include <level_zero/ze_api.h>

namespace spoke::level_zero {

constexpr std::uint32_t api_version(std::uint32_t minor) { return ZE_MAKE_VERSION(1U, minor); }

// 1.7: ZE_COMMAND_QUEUE_FLAG_IN_ORDER, for immediate lists.
inline constexpr std::uint32_t in_order_version = api_version(7);
inline constexpr ze_command_queue_flags_t in_order_flag = 1U << 1U;

// 1.9: zeCommandListGetDeviceHandle and zeCommandListGetContextHandle.
using list_device_getter = ze_result_t(ze_command_list_handle_t, ze_device_handle_t*);
using list_context_getter = ze_result_t(ze_command_list_handle_t, ze_context_handle_t*);

// 1.10: zeInitDrivers and its ze_init_driver_type_desc_t.
struct driver_types {
  static constexpr std::uint32_t gpu = 1;

  std::uint32_t stype = 0x00020021;
  const void* next = nullptr;
  std::uint32_t flags = gpu;
};
using driver_starter = ze_result_t(std::uint32_t* count, ze_driver_handle_t*, driver_types*);

}  // namespace spoke::level_zero
