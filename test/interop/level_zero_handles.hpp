// Level Zero's objects, made through the loader with no call of SYCL.
#pragma once

#include <cstdint>
#include <source_location>
#include <stdexcept>
#include <string>

#include <level_zero/ze_api.h>

namespace test {

inline void ze(ze_result_t result, std::source_location call = std::source_location::current()) {
  if (result != ZE_RESULT_SUCCESS)
    throw std::runtime_error("Level Zero returned " + std::to_string(result) + " at " +
                             call.file_name() + ':' + std::to_string(call.line()));
}

template <typename Description>
Description described_as(ze_structure_type_t type) {
  Description description{};
  description.stype = type;
  return description;
}

// On the first device of the first driver. `destroy` ends the list and the context.
struct level_zero_handles {
  level_zero_handles() {
    std::uint32_t one = 1;
    ze(zeInit(0));
    ze(zeDriverGet(&one, &driver));
    ze(zeDeviceGet(driver, &one, &device));
    context = create_context();
    list = create_list(ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
  }

  void destroy() const {
    ze(zeCommandListDestroy(list));
    ze(zeContextDestroy(context));
  }

  ze_context_handle_t create_context() const {
    const auto description = described_as<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
    ze_context_handle_t made = nullptr;
    ze(zeContextCreate(driver, &description, &made));
    return made;
  }

  ze_command_list_handle_t create_list(ze_command_queue_mode_t mode) const {
    auto description = described_as<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
    description.mode = mode;
    ze_command_list_handle_t made = nullptr;
    ze(zeCommandListCreateImmediate(context, device, &description, &made));
    return made;
  }

  void* allocate(std::size_t bytes) const {
    const auto description =
        described_as<ze_device_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
    void* memory = nullptr;
    ze(zeMemAllocDevice(context, &description, bytes, 64, device, &memory));
    return memory;
  }

  // Waits until it is done.
  void copy(void* to, const void* from, std::size_t bytes) const {
    ze(zeCommandListAppendMemoryCopy(list, to, from, bytes, nullptr, 0, nullptr));
  }

  ze_driver_handle_t driver = nullptr;
  ze_device_handle_t device = nullptr;
  ze_context_handle_t context = nullptr;
  ze_command_list_handle_t list = nullptr;
};

}  // namespace test
