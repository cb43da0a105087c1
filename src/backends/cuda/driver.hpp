// The part of CUDA's driver API that Spoke uses, taken from libcuda.so.1 at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "support/error.hpp"

namespace spoke::cuda {

using device_handle = int;
using context_handle = struct native_context*;
using event_handle = struct native_event*;
using function_handle = struct native_function*;
using module_handle = struct native_module*;
using stream_handle = struct native_stream*;

// The enumerations and flags below have cuda.h's values.
enum class status : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  not_initialized = 3,
  deinitialized = 4,
  stub_library = 34,
  device_unavailable = 46,
  no_device = 100,
  ecc_uncorrectable = 214,
  jit_compiler_not_found = 221,
  not_ready = 600,
  illegal_address = 700,
  launch_timeout = 702,
  peer_access_already_enabled = 704,
  peer_access_not_enabled = 705,
  assertion = 710,
  too_many_peers = 711,
  hardware_stack_error = 714,
  illegal_instruction = 715,
  misaligned_address = 716,
  invalid_address_space = 717,
  invalid_pc = 718,
  launch_failed = 719,
  system_not_ready = 802,
  system_driver_mismatch = 803,
};

enum class device_attribute : int {
  clock_khz = 13,
  multiprocessor_count = 16,
  ecc_enabled = 32,
  pci_bus = 33,
  pci_device = 34,
  memory_clock_khz = 36,
  memory_bus_bits = 37,
  l2_cache_size = 38,
  pci_domain = 50,
  compute_capability_major = 75,
  compute_capability_minor = 76,
  host_native_atomics = 86,
  concurrent_managed_access = 89,
  max_shared_memory_with_opt_in = 97,
};

enum class advice : int {
  set_preferred_location = 3,
  unset_preferred_location = 4,
  set_accessed_by = 5,
  unset_accessed_by = 6
};
inline constexpr device_handle host_device = -1;

enum class function_attribute : int { local_bytes = 3, max_dynamic_shared_bytes = 8 };
enum class link_attribute : int { native_atomics = 3 };
enum class pointer_attribute : int { memory_type = 2, managed = 8, device_ordinal = 9 };
enum class jit_option : int { error_log = 5, error_log_bytes = 6 };

inline constexpr unsigned event_with_timing = 0;
inline constexpr unsigned event_without_timing = 2;
inline constexpr unsigned host_memory_portable_and_mapped = 1 | 2;
inline constexpr unsigned managed_memory_attach_global = 1;
inline constexpr unsigned stream_non_blocking = 1;
inline constexpr unsigned host_memory_type = 1;
inline constexpr unsigned device_memory_type = 2;
inline constexpr unsigned unified_memory_type = 4;
inline constexpr std::uintptr_t legacy_stream = 1;
inline constexpr std::uintptr_t per_thread_stream = 2;

// These two have the layout of CUDA_MEMCPY2D.
struct pitched_memory {
  std::size_t first_byte = 0;
  std::size_t first_row = 0;
  unsigned type = 0;
  const void* on_host = nullptr;
  const void* address = nullptr;
  const void* array = nullptr;
  std::size_t pitch = 0;
};
struct pitched_copy {
  pitched_memory from;
  pitched_memory to;
  std::size_t row_bytes;
  std::size_t rows;
};

// Each name is the version that the oldest supported driver exports. Addresses are unified, so a
// CUdeviceptr is an ordinary pointer here.
#define SPOKE_CUDA_FUNCTIONS(X)                                                                   \
  X(init, cuInit, unsigned)                                                                       \
  X(get_version, cuDriverGetVersion, int*)                                                        \
  X(get_error_name, cuGetErrorName, status, const char**)                                         \
  X(get_error_text, cuGetErrorString, status, const char**)                                       \
  X(get_device_count, cuDeviceGetCount, int*)                                                     \
  X(get_device, cuDeviceGet, device_handle*, int)                                                 \
  X(get_device_name, cuDeviceGetName, char*, int, device_handle)                                  \
  X(get_device_uuid, cuDeviceGetUuid_v2, char*, device_handle)                                    \
  X(get_device_memory, cuDeviceTotalMem_v2, std::size_t*, device_handle)                          \
  X(get_device_attribute, cuDeviceGetAttribute, int*, device_attribute, device_handle)            \
  X(retain_primary_context, cuDevicePrimaryCtxRetain, context_handle*, device_handle)             \
  X(get_current_context, cuCtxGetCurrent, context_handle*)                                        \
  X(set_current_context, cuCtxSetCurrent, context_handle)                                         \
  X(get_current_device, cuCtxGetDevice, device_handle*)                                           \
  X(can_access_peer, cuDeviceCanAccessPeer, int*, device_handle, device_handle)                   \
  X(get_link_attribute, cuDeviceGetP2PAttribute, int*, link_attribute, device_handle,             \
    device_handle)                                                                                \
  X(enable_peer_access, cuCtxEnablePeerAccess, context_handle, unsigned)                          \
  X(disable_peer_access, cuCtxDisablePeerAccess, context_handle)                                  \
  X(push_context, cuCtxPushCurrent_v2, context_handle)                                            \
  X(pop_context, cuCtxPopCurrent_v2, context_handle*)                                             \
  X(get_free_memory, cuMemGetInfo_v2, std::size_t*, std::size_t*)                                 \
  X(wait_for_context, cuCtxSynchronize, void)                                                     \
  X(allocate_device, cuMemAlloc_v2, void**, std::size_t)                                          \
  X(allocate_host, cuMemHostAlloc, void**, std::size_t, unsigned)                                 \
  X(allocate_managed, cuMemAllocManaged, void**, std::size_t, unsigned)                           \
  X(free_device, cuMemFree_v2, void*)                                                             \
  X(free_host, cuMemFreeHost, void*)                                                              \
  X(get_pointer_attributes, cuPointerGetAttributes, unsigned, pointer_attribute*, void**,         \
    const void*)                                                                                  \
  X(get_address_range, cuMemGetAddressRange_v2, void**, std::size_t*, const void*)                \
  X(copy, cuMemcpyAsync, void*, const void*, std::size_t, stream_handle)                          \
  X(set_8, cuMemsetD8Async, void*, std::uint8_t, std::size_t, stream_handle)                      \
  X(set_16, cuMemsetD16Async, void*, std::uint16_t, std::size_t, stream_handle)                   \
  X(set_32, cuMemsetD32Async, void*, std::uint32_t, std::size_t, stream_handle)                   \
  X(copy_rows, cuMemcpy2DAsync_v2, const pitched_copy*, stream_handle)                            \
  X(set_rows_8, cuMemsetD2D8Async, void*, std::size_t, std::uint8_t, std::size_t, std::size_t,    \
    stream_handle)                                                                                \
  X(set_rows_16, cuMemsetD2D16Async, void*, std::size_t, std::uint16_t, std::size_t, std::size_t, \
    stream_handle)                                                                                \
  X(set_rows_32, cuMemsetD2D32Async, void*, std::size_t, std::uint32_t, std::size_t, std::size_t, \
    stream_handle)                                                                                \
  X(prefetch, cuMemPrefetchAsync, const void*, std::size_t, device_handle, stream_handle)         \
  X(advise, cuMemAdvise, const void*, std::size_t, advice, device_handle)                         \
  X(load_module, cuModuleLoadDataEx, module_handle*, const void*, unsigned, jit_option*, void**)  \
  X(unload_module, cuModuleUnload, module_handle)                                                 \
  X(get_function, cuModuleGetFunction, function_handle*, module_handle, const char*)              \
  X(get_function_attribute, cuFuncGetAttribute, int*, function_attribute, function_handle)        \
  X(set_function_attribute, cuFuncSetAttribute, function_handle, function_attribute, int)         \
  X(launch, cuLaunchKernel, function_handle, unsigned, unsigned, unsigned, unsigned, unsigned,    \
    unsigned, unsigned, stream_handle, void**, void**)                                            \
  X(create_stream, cuStreamCreate, stream_handle*, unsigned)                                      \
  X(destroy_stream, cuStreamDestroy_v2, stream_handle)                                            \
  X(get_stream_context, cuStreamGetCtx, stream_handle, context_handle*)                           \
  X(query_stream, cuStreamQuery, stream_handle)                                                   \
  X(wait_for_stream, cuStreamSynchronize, stream_handle)                                          \
  X(order_after_event, cuStreamWaitEvent, stream_handle, event_handle, unsigned)                  \
  X(create_event, cuEventCreate, event_handle*, unsigned)                                         \
  X(destroy_event, cuEventDestroy_v2, event_handle)                                               \
  X(record_event, cuEventRecord, event_handle, stream_handle)                                     \
  X(query_event, cuEventQuery, event_handle)                                                      \
  X(wait_for_event, cuEventSynchronize, event_handle)                                             \
  X(get_elapsed_ms, cuEventElapsedTime, float*, event_handle, event_handle)

struct driver_functions {
#define SPOKE_DECLARE_FUNCTION(member, symbol, ...) status (*member)(__VA_ARGS__);
  SPOKE_CUDA_FUNCTIONS(SPOKE_DECLARE_FUNCTION)
#undef SPOKE_DECLARE_FUNCTION
};

// Filled by `load_driver`, which throws if the library or one of its functions is missing.
extern driver_functions driver;
void load_driver();

// "cannot <action>: <the driver's name and text for it>. <What to do.>"
error describe(status result, error_kind kind, std::string_view action);

// A driver that is shutting down with the process has nothing left to do or to report.
constexpr bool is_failure(status result) {
  return result != status::success && result != status::deinitialized;
}

inline void check(status result, std::string_view action) {
  if (is_failure(result)) [[unlikely]]
    throw describe(result, error_kind::runtime, action);
}

// For a launch, copy or fill, which the user expects to happen. Warns once if it is dropped at
// exit.
void warn_of_dropped_work();
inline void check_work(status result, std::string_view action) {
  if (result == status::deinitialized) [[unlikely]]
    warn_of_dropped_work();
  check(result, action);
}

// Makes a context current on this thread, and then puts the application's back.
class context_scope {
 public:
  explicit context_scope(context_handle wanted) noexcept {
    context_handle current = nullptr;
    driver.get_current_context(&current);
    pushed_ = current != wanted && driver.push_context(wanted) == status::success;
  }
  ~context_scope() {
    context_handle popped = nullptr;
    if (pushed_) driver.pop_context(&popped);
  }
  context_scope(const context_scope&) = delete;
  context_scope& operator=(const context_scope&) = delete;

 private:
  bool pushed_;
};

// Releases a handle in the context that it was made in.
template <auto Release>
struct releaser {
  context_handle owner = nullptr;

  template <typename T>
  void operator()(T* handle) const noexcept {
    const context_scope scope(owner);
    (driver.*Release)(handle);
  }
};

using unique_event = std::unique_ptr<native_event, releaser<&driver_functions::destroy_event>>;
using unique_module = std::unique_ptr<native_module, releaser<&driver_functions::unload_module>>;
using unique_stream = std::unique_ptr<native_stream, releaser<&driver_functions::destroy_stream>>;
using unique_device_memory = std::unique_ptr<void, releaser<&driver_functions::free_device>>;
using unique_host_memory = std::unique_ptr<void, releaser<&driver_functions::free_host>>;

unique_event create_event(context_handle owner, unsigned flags);

// 0 for memory that the driver does not know, which is the host's.
unsigned memory_type_of(const void* pointer);

// Nothing if it is not a context.
std::optional<device_handle> device_of(context_handle context);

template <typename Object>
Object from_handle(std::uintptr_t value) {
  return reinterpret_cast<Object>(value);
}
inline std::uintptr_t to_handle(const void* object) {
  return reinterpret_cast<std::uintptr_t>(object);
}

}  // namespace spoke::cuda
