// The Level Zero loader's functions, with errors and ownership for calls to them.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#include "backends/level_zero/newer_api.hpp"
#include "support/error.hpp"

// All are in version 1.1. A member's name is its function's without "ze".
// clang-format off
#define SPOKE_LEVEL_ZERO_FUNCTIONS(X) \
  X(Init) X(DriverGet) X(DriverGetApiVersion) X(DriverGetProperties) \
  X(DriverGetExtensionProperties) \
  X(DeviceGet) X(DeviceGetSubDevices) X(DeviceGetProperties) X(DeviceGetComputeProperties) \
  X(DeviceGetModuleProperties) X(DeviceGetCommandQueueGroupProperties) \
  X(DeviceGetMemoryProperties) X(DeviceGetMemoryAccessProperties) X(DeviceGetCacheProperties) \
  X(DeviceGetP2PProperties) X(DeviceCanAccessPeer) X(DeviceGetGlobalTimestamps) \
  X(ContextCreate) X(ContextDestroy) X(ContextGetStatus) X(ContextMakeMemoryResident) \
  X(CommandQueueDestroy) X(CommandQueueExecuteCommandLists) \
  X(CommandListCreate) X(CommandListCreateImmediate) X(CommandListDestroy) X(CommandListClose) \
  X(CommandListReset) \
  X(CommandListAppendBarrier) X(CommandListAppendLaunchKernel) X(CommandListAppendMemoryCopy) \
  X(CommandListAppendMemoryFill) X(CommandListAppendMemoryPrefetch) \
  X(CommandListAppendWriteGlobalTimestamp) \
  X(FenceCreate) X(FenceDestroy) X(FenceHostSynchronize) \
  X(EventPoolCreate) X(EventPoolDestroy) X(EventCreate) X(EventDestroy) X(EventHostSynchronize) \
  X(EventQueryStatus) X(EventHostReset) \
  X(MemAllocShared) X(MemAllocDevice) X(MemAllocHost) X(MemFree) X(MemGetAllocProperties) \
  X(MemGetAddressRange) \
  X(ModuleCreate) X(ModuleDestroy) X(ModuleGetNativeBinary) X(ModuleGetKernelNames) \
  X(ModuleBuildLogGetString) X(ModuleBuildLogDestroy) \
  X(KernelCreate) X(KernelDestroy) X(KernelGetName) X(KernelGetProperties) X(KernelSetGroupSize) \
  X(KernelSuggestGroupSize) X(KernelSetArgumentValue) X(KernelSetIndirectAccess) \
  X(KernelSetGlobalOffsetExp)
// clang-format on

namespace spoke::level_zero {

struct loader_functions {
#define SPOKE_DECLARE_FUNCTION(name) decltype(ze##name)* name;
  SPOKE_LEVEL_ZERO_FUNCTIONS(SPOKE_DECLARE_FUNCTION)
#undef SPOKE_DECLARE_FUNCTION

  // Null if the loader is older. They fail if the driver is.
  driver_starter* InitDrivers;
  list_device_getter* CommandListGetDeviceHandle;
  list_context_getter* CommandListGetContextHandle;
};

// Filled by `open_loader`, which throws if the library or one of its functions is missing.
extern loader_functions ze;
void open_loader();

inline constexpr std::uint64_t forever = UINT64_MAX;

// "cannot <action>: ...". Running out of memory is always `memory_allocation`.
error describe(ze_result_t result, error_kind kind, std::string_view action);

inline void check(ze_result_t result, std::string_view action,
                  error_kind kind = error_kind::runtime) {
  if (result != ZE_RESULT_SUCCESS) [[unlikely]]
    throw describe(result, kind, action);
}

// A structure of the API, with all but its type zero.
template <typename Structure>
Structure tagged(ze_structure_type_t type) {
  Structure made{};
  made.stype = type;
  return made;
}

// Calls `ask(&count, elements)` for the count, and then for the elements.
template <typename Element, typename Ask>
std::vector<Element> ask_list(std::string_view action, const Element& blank, const Ask& ask) {
  std::uint32_t count = 0;
  check(ask(&count, nullptr), action);
  std::vector<Element> elements(count, blank);
  if (count != 0) check(ask(&count, elements.data()), action);
  elements.resize(count);
  return elements;
}

// Level Zero counts no references, so a handle that the user keeps is only borrowed.
template <typename Handle, auto Destroy>
struct destroyer {
  bool is_owned = true;

  void operator()(Handle handle) const {
    if (is_owned) (ze.*Destroy)(handle);
  }
};

template <typename Handle, auto Destroy>
using held = std::unique_ptr<std::remove_pointer_t<Handle>, destroyer<Handle, Destroy>>;

using held_context = held<ze_context_handle_t, &loader_functions::ContextDestroy>;
using held_queue = held<ze_command_queue_handle_t, &loader_functions::CommandQueueDestroy>;
using held_list = held<ze_command_list_handle_t, &loader_functions::CommandListDestroy>;
using held_fence = held<ze_fence_handle_t, &loader_functions::FenceDestroy>;
using held_event_pool = held<ze_event_pool_handle_t, &loader_functions::EventPoolDestroy>;
using held_event = held<ze_event_handle_t, &loader_functions::EventDestroy>;
using held_module = held<ze_module_handle_t, &loader_functions::ModuleDestroy>;
using held_log = held<ze_module_build_log_handle_t, &loader_functions::ModuleBuildLogDestroy>;
using held_kernel = held<ze_kernel_handle_t, &loader_functions::KernelDestroy>;

struct memory_freer {
  ze_context_handle_t context = nullptr;  // null if the user keeps the memory

  void operator()(void* memory) const {
    if (context != nullptr) ze.MemFree(context, memory);
  }
};
using held_memory = std::unique_ptr<void, memory_freer>;

// Calls a function that makes an object, and takes the place for its handle last.
template <typename Held, typename Create, typename... Arguments>
Held create(std::string_view action, Create make, Arguments... arguments) {
  typename Held::pointer made = nullptr;
  check(make(arguments..., &made), action);
  return Held(made);
}

// Whether an allocation failed for its size.
bool lacks_room(ze_result_t result);

// Null if memory is short.
held_memory allocate_host(ze_context_handle_t context, std::size_t bytes);

inline std::uintptr_t to_number(const void* handle) {
  return reinterpret_cast<std::uintptr_t>(handle);
}

}  // namespace spoke::level_zero
