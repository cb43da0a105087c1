#include "backends/level_zero/driver.hpp"

#include "backend/driver.hpp"
#include "support/shared_library.hpp"

namespace spoke::level_zero {
namespace {

struct known_result {
  ze_result_t result;
  const char* name;
  const char* remedy;
};

#define SPOKE_RESULT(name, remedy) {ZE_RESULT_ERROR_##name, "ZE_RESULT_ERROR_" #name, remedy}
constexpr known_result known_results[] = {
    SPOKE_RESULT(DEVICE_LOST,
                 " A kernel may have gone out of bounds or run for too long; dmesg says more. "
                 "Restart the program."),
    SPOKE_RESULT(OUT_OF_HOST_MEMORY, " Free some of the host's memory."),
    SPOKE_RESULT(OUT_OF_DEVICE_MEMORY, " Free some of the device's memory."),
    SPOKE_RESULT(MODULE_BUILD_FAILURE, ""),
    SPOKE_RESULT(MODULE_LINK_FAILURE, ""),
    SPOKE_RESULT(DEVICE_REQUIRES_RESET, " Reset the device, or restart the machine."),
    SPOKE_RESULT(INSUFFICIENT_PERMISSIONS, " Join the group that owns /dev/dri/renderD*."),
    SPOKE_RESULT(NOT_AVAILABLE, " Another process may hold the device."),
    SPOKE_RESULT(DEPENDENCY_UNAVAILABLE, " Install the driver's compiler and its other libraries."),
    SPOKE_RESULT(UNINITIALIZED, " The driver has not started in this process, or has shut down."),
    SPOKE_RESULT(UNSUPPORTED_VERSION, " Update the loader and the driver."),
    SPOKE_RESULT(UNSUPPORTED_FEATURE, " Update the driver."),
    SPOKE_RESULT(INVALID_ARGUMENT,
                 " Check that each pointer and handle is of this queue's context, and that no size "
                 "runs past the end of its allocation."),
    SPOKE_RESULT(INVALID_NULL_HANDLE, " Check that the handle has not been destroyed."),
    SPOKE_RESULT(HANDLE_OBJECT_IN_USE, ""),
    SPOKE_RESULT(INVALID_NULL_POINTER, ""),
    SPOKE_RESULT(INVALID_SIZE, ""),
    SPOKE_RESULT(UNSUPPORTED_SIZE, ""),
    SPOKE_RESULT(INVALID_SYNCHRONIZATION_OBJECT, ""),
    SPOKE_RESULT(INVALID_NATIVE_BINARY, ""),
    SPOKE_RESULT(INVALID_KERNEL_NAME, ""),
    SPOKE_RESULT(INVALID_GROUP_SIZE_DIMENSION, " Use another local range."),
    SPOKE_RESULT(INVALID_KERNEL_ARGUMENT_INDEX, " The kernel has fewer parameters."),
    SPOKE_RESULT(INVALID_KERNEL_ARGUMENT_SIZE, " Check the argument's type."),
    SPOKE_RESULT(INVALID_MODULE_UNLINKED, " Link the module first."),
    SPOKE_RESULT(INVALID_COMMAND_LIST_TYPE, ""),
    SPOKE_RESULT(OVERLAPPING_REGIONS, " A copy's two sides must not overlap."),
    SPOKE_RESULT(UNKNOWN, "")};
#undef SPOKE_RESULT

shared_library open_library() {
  try {
    return shared_library("libze_loader.so.1");
  } catch (const error& reason) {
    throw backend::unavailable(
        backend::outcome::missing,
        fmt::format("no Level Zero loader was found ({})", reason.what()),
        "To use an Intel GPU, install the loader (libze1) and the driver (libze-intel-gpu1).");
  }
}

}  // namespace

loader_functions ze;

void open_loader() {
  const shared_library library = open_library();
#define SPOKE_REQUIRE(name) ze.name = library.require<decltype(ze##name)>("ze" #name);
  SPOKE_LEVEL_ZERO_FUNCTIONS(SPOKE_REQUIRE)
#undef SPOKE_REQUIRE
#define SPOKE_FIND(name) ze.name = reinterpret_cast<decltype(ze.name)>(library.find("ze" #name))
  SPOKE_FIND(InitDrivers);
  SPOKE_FIND(CommandListGetDeviceHandle);
  SPOKE_FIND(CommandListGetContextHandle);
#undef SPOKE_FIND
}

error describe(ze_result_t result, error_kind kind, std::string_view action) {
  if (result == ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY ||
      result == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY)
    kind = error_kind::memory_allocation;
  for (const known_result& each : known_results)
    if (each.result == result)
      return {kind, fmt::format("cannot {}: {}.{}", action, each.name, each.remedy)};
  return {kind, fmt::format("cannot {}: Level Zero error {:#x}.", action,
                            static_cast<std::uint32_t>(result))};
}

bool lacks_room(ze_result_t result) {
  return result == ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY ||
         result == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY ||
         result == ZE_RESULT_ERROR_UNSUPPORTED_SIZE || result == ZE_RESULT_ERROR_INVALID_SIZE ||
         result == ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;
}

held_memory allocate_host(ze_context_handle_t context, std::size_t bytes) {
  const auto plain = tagged<ze_host_mem_alloc_desc_t>(ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  void* memory = nullptr;
  const ze_result_t result = ze.MemAllocHost(context, &plain, bytes, 0, &memory);
  if (lacks_room(result)) return nullptr;
  check(result, "allocate host memory");
  return {memory, {context}};
}

}  // namespace spoke::level_zero
