// Starting the driver, and all that it says about itself and its devices.
#include "ze_test_driver/devices.hpp"

#include <cstring>

#include "backends/level_zero/newer_api.hpp"
#include "support/host_clock.hpp"
#include "support/settings.hpp"
#include "ze_test_driver/executor.hpp"

namespace spoke::ze_test {
namespace {

using level_zero::api_version;

constexpr std::uint64_t nanoseconds_per_tick = 10;
constexpr std::uint32_t tick_bits = 36;
constexpr std::uint32_t units_per_tile = 16;

struct started_driver {
  machine_shape shape;
  std::uint32_t newest_api = api_version(4);
  bool was_tried = false;
  std::shared_ptr<driver> self;
  std::vector<std::shared_ptr<device>> roots;
};

started_driver& state() {
  static started_driver& instance = *new started_driver;
  return instance;
}

std::shared_ptr<device> add_device(std::uint32_t number, device* whole) {
  auto added = add<device>(nullptr);
  added->must_be_destroyed = false;
  added->number = number;
  added->whole = whole;
  return added;
}

bool start() try {
  started_driver& all = state();
  if (std::exchange(all.was_tried, true)) return all.self != nullptr;
  const auto count = [](const char* name, std::uint32_t fallback) -> std::uint32_t {
    return number_setting(name, 0, 16).value_or(fallback);
  };
  all.shape = {count("SPOKE_ZE_TEST_DEVICES", 2),
               count("SPOKE_ZE_TEST_SUB_DEVICES", 0),
               flag_setting("SPOKE_ZE_TEST_PEERS", true),
               flag_setting("SPOKE_ZE_TEST_FP64", true),
               flag_setting("SPOKE_ZE_TEST_REORDER", false),
               number_setting("SPOKE_ZE_TEST_LOST_AT_LAUNCH", 0, UINT64_MAX).value_or(0),
               all.newest_api};
  start_executor();
  for (std::uint32_t number = 0; number < all.shape.devices; ++number) {
    device& root = *all.roots.emplace_back(add_device(number, nullptr));
    for (std::uint32_t part = 0; part < all.shape.sub_devices; ++part)
      root.parts.push_back(add_device(part, &root));
  }
  all.self = add<driver>(nullptr);
  all.self->must_be_destroyed = false;
  return true;
} catch (const error& reason) {
  report("cannot start", reason.what());
  return false;
}

ze_result_t init(ze_init_flags_t flags) {
  const bool wants_gpus = flags == 0 || (flags & ZE_INIT_FLAG_GPU_ONLY) != 0;
  return wants_gpus && start() ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_UNINITIALIZED;
}

ze_result_t get_drivers(std::uint32_t* count, ze_driver_handle_t* drivers) {
  if (!state().self) return ZE_RESULT_ERROR_UNINITIALIZED;
  return give_list(1, count, drivers, [](auto& each, auto) { each = handle_of(*state().self); });
}

ze_result_t init_drivers(std::uint32_t* count, ze_driver_handle_t* drivers,
                         level_zero::driver_types* wanted) {
  if ((required(wanted).flags & level_zero::driver_types::gpu) == 0 || !start())
    return ZE_RESULT_ERROR_UNINITIALIZED;
  return get_drivers(count, drivers);
}

ze_result_t get_api_version(ze_driver_handle_t handle, ze_api_version_t* version) {
  get<driver>(handle);
  std::memcpy(&required(version), &machine().api, sizeof machine().api);
  return ZE_RESULT_SUCCESS;
}

// Kept binaries are the OpenCL driver's, so the version changes with that.
ze_result_t get_driver_properties(ze_driver_handle_t handle, ze_driver_properties_t* out) {
  get<driver>(handle);
  const std::size_t build = std::hash<std::string>()(executor_device().text(CL_DRIVER_VERSION));
  cleared(out, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES).driverVersion = 0x01030000U | (build & 0xffffU);
  std::memcpy(out->uuid.id, "spoke ze driver", sizeof out->uuid.id);
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_extensions(ze_driver_handle_t handle, std::uint32_t* count,
                           ze_driver_extension_properties_t* out) {
  get<driver>(handle);
  static constexpr ze_driver_extension_properties_t offered[] = {
      {ZE_FLOAT_ATOMICS_EXT_NAME, api_version(0)},
      {ZE_GLOBAL_OFFSET_EXP_NAME, api_version(0)},
      {ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME, api_version(0)}};
  return give_list(std::size(offered), count, out, [](auto& each, auto i) { each = offered[i]; });
}

ze_result_t get_extension_function(ze_driver_handle_t handle, const char*, void** function) {
  get<driver>(handle);
  required(function) = nullptr;
  return ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t give_devices(const std::vector<std::shared_ptr<device>>& devices, std::uint32_t* count,
                         ze_device_handle_t* out) {
  return give_list(devices.size(), count, out,
                   [&](auto& each, auto i) { each = handle_of(*devices[i]); });
}

ze_result_t get_devices(ze_driver_handle_t handle, std::uint32_t* count, ze_device_handle_t* out) {
  get<driver>(handle);
  return give_devices(state().roots, count, out);
}

ze_result_t get_parts(ze_device_handle_t handle, std::uint32_t* count, ze_device_handle_t* out) {
  return give_devices(get<device>(handle)->parts, count, out);
}

ze_result_t get_root(ze_device_handle_t handle, ze_device_handle_t* out) {
  const device* whole = get<device>(handle)->whole;
  required(out) = whole != nullptr ? handle_of(*whole) : nullptr;
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_properties(ze_device_handle_t handle, ze_device_properties_t* out) {
  const auto which = get<device>(handle);
  const bool wants_frequency = required(out).stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
  cleared(out, wants_frequency ? out->stype : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  out->type = ZE_DEVICE_TYPE_GPU;
  out->vendorId = 0x8086;  // DPC++ takes no other
  out->flags = which->whole != nullptr ? ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE : 0;
  out->subdeviceId = which->whole != nullptr ? which->number : 0;
  out->coreClockRate = executor_device().get<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  out->maxMemAllocSize = max_plain_allocation_bytes;
  out->maxHardwareContexts = 1024;
  out->numThreadsPerEU = out->physicalEUSimdWidth = 8;
  out->numEUsPerSubslice = units_per_tile;
  out->numSubslicesPerSlice = 1;
  out->numSlices = std::max<std::size_t>(which->parts.size(), 1);
  out->timerResolution =
      wants_frequency ? 1'000'000'000 / nanoseconds_per_tick : nanoseconds_per_tick;
  out->timestampValidBits = out->kernelTimestampValidBits = tick_bits;
  std::memcpy(out->uuid.id, "spoke ze gpu", 12);
  out->uuid.id[14] = which->root().number;
  out->uuid.id[15] = which->whole != nullptr ? which->number + 1 : 0;
  fmt::format_to(out->name, "Spoke Level Zero test GPU");
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_compute_properties(ze_device_handle_t handle, ze_device_compute_properties_t* out) {
  get<device>(handle);
  cleared(out, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  out->maxTotalGroupSize = out->maxGroupSizeX = out->maxGroupSizeY = out->maxGroupSizeZ =
      max_group_size;
  out->maxGroupCountX = out->maxGroupCountY = out->maxGroupCountZ = UINT32_MAX;
  out->maxSharedLocalMemory = local_memory_bytes();
  if (has_sub_groups())
    for (const std::size_t size : executor_device().sizes(CL_DEVICE_SUB_GROUP_SIZES_INTEL))
      if (size == 8 || size == 16 || size == 32) out->subGroupSizes[out->numSubGroupSizes++] = size;
  if (out->numSubGroupSizes == 0) out->subGroupSizes[out->numSubGroupSizes++] = 1;
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_module_properties(ze_device_handle_t handle, ze_device_module_properties_t* out) {
  get<device>(handle);
  const opencl::device_query& real = executor_device();
  const auto flag_if = [](bool condition, std::uint32_t flag) { return condition ? flag : 0; };
  const bool fp16 = real.has_extension("cl_khr_fp16");
  const bool fp64 = real.has_extension("cl_khr_fp64") && machine().fp64;
  constexpr std::uint32_t ieee = ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN |
                                 ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST | ZE_DEVICE_FP_FLAG_FMA;
  cleared(out, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  out->spirvVersionSupported = ZE_MAKE_VERSION(1, 4);
  out->flags = flag_if(fp16, ZE_DEVICE_MODULE_FLAG_FP16) |
               flag_if(fp64, ZE_DEVICE_MODULE_FLAG_FP64) |
               flag_if(real.has_extension("cl_khr_int64_extended_atomics"),
                       ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS);
  out->fp16flags = flag_if(fp16, ieee);
  out->fp64flags = flag_if(fp64, ieee);
  out->fp32flags =
      ieee | flag_if(real.has_bits(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
                     ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT);
  out->maxArgumentsSize =
      std::max<std::size_t>(real.get<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE), 2048);
  out->printfBufferSize = real.get<std::size_t>(CL_DEVICE_PRINTF_BUFFER_SIZE);
  if (auto* atomics = static_cast<ze_float_atomic_ext_properties_t*>(
          find_extension(out->pNext, ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES)))
    cleared(atomics, atomics->stype).fp32Flags =
        flag_if(real.has_extension("cl_ext_float_atomics"),
                ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD);
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_queue_groups(ze_device_handle_t handle, std::uint32_t* count,
                             ze_command_queue_group_properties_t* out) {
  get<device>(handle);
  return give_list(1, count, out, [](auto& group, auto) {
    cleared(&group, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES).numQueues = 1;
    group.flags =
        ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    group.maxMemoryFillPatternSize = max_pattern_bytes;
  });
}

ze_result_t get_memories(ze_device_handle_t handle, std::uint32_t* count,
                         ze_device_memory_properties_t* out) {
  get<device>(handle);
  return give_list(1, count, out, [](auto& memory, auto) {
    cleared(&memory, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES).totalSize = memory_bytes;
    fmt::format_to(memory.name, "host memory");
  });
}

ze_result_t get_memory_access(ze_device_handle_t handle,
                              ze_device_memory_access_properties_t* out) {
  get<device>(handle);
  constexpr std::uint32_t all = ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC |
                                ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT |
                                ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC;
  cleared(out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  out->hostAllocCapabilities = out->deviceAllocCapabilities = all;
  out->sharedSingleDeviceAllocCapabilities = all;
  out->sharedCrossDeviceAllocCapabilities = machine().peers ? all : 0;
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_caches(ze_device_handle_t handle, std::uint32_t* count,
                       ze_device_cache_properties_t* out) {
  get<device>(handle);
  return give_list(1, count, out, [](auto& cache, auto) {
    cleared(&cache, ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES).cacheSize =
        executor_device().get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  });
}

// It has no images.
ze_result_t get_image_properties(ze_device_handle_t handle, ze_device_image_properties_t* out) {
  get<device>(handle);
  cleared(out, ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES);
  return ZE_RESULT_SUCCESS;
}

ze_result_t can_access_peer(ze_device_handle_t handle, ze_device_handle_t peer, ze_bool_t* out) {
  required(out) = get<device>(handle)->can_access(*get<device>(peer));
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_link(ze_device_handle_t handle, ze_device_handle_t peer,
                     ze_device_p2p_properties_t* out) {
  cleared(out, ZE_STRUCTURE_TYPE_DEVICE_P2P_PROPERTIES);
  if (get<device>(handle)->can_access(*get<device>(peer)))
    out->flags = ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS | ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS;
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_status(ze_device_handle_t handle) {
  get<device>(handle);
  return shared().is_lost ? ZE_RESULT_ERROR_DEVICE_LOST : ZE_RESULT_SUCCESS;
}

ze_result_t get_timestamps(ze_device_handle_t handle, std::uint64_t* host, std::uint64_t* ticks) {
  get<device>(handle);
  required(host) = host_nanoseconds();
  required(ticks) = device_ticks();
  return ZE_RESULT_SUCCESS;
}

}  // namespace

const machine_shape& machine() { return state().shape; }

bool offers_newer_api(ze_api_version_t of_loader) try {
  return static_cast<std::uint32_t>(of_loader) >= api_version(10) &&
         !flag_setting("SPOKE_ZE_TEST_OLD_API", false);
} catch (const error& reason) {
  report("error", reason.what());
  return false;
}

std::uint32_t local_memory_bytes() {
  return std::min<cl_ulong>(executor_device().get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE), 64 * 1024);
}

std::uint64_t device_ticks() {
  return host_nanoseconds() / nanoseconds_per_tick % (std::uint64_t{1} << tick_bits);
}

SPOKE_TABLE(Global, global) {
  SPOKE_ENTRY(, Init, init);
  if (!offers_newer_api(version)) return ZE_RESULT_SUCCESS;
  state().newest_api = api_version(10);
  newer_slot<level_zero::driver_starter>(table, 1) = entry<"zeInitDrivers", init_drivers, false>;
  return ZE_RESULT_SUCCESS;
}

SPOKE_TABLE(Driver, driver) {
  SPOKE_ENTRY(Driver, Get, get_drivers);
  SPOKE_ENTRY(Driver, GetApiVersion, get_api_version);
  SPOKE_ENTRY(Driver, GetProperties, get_driver_properties);
  SPOKE_ENTRY(Driver, GetExtensionProperties, get_extensions);
  SPOKE_ENTRY(Driver, GetExtensionFunctionAddress, get_extension_function);
  return ZE_RESULT_SUCCESS;
}

SPOKE_TABLE(Device, device) {
  SPOKE_ENTRY(Device, Get, get_devices);
  SPOKE_ENTRY(Device, GetSubDevices, get_parts);
  SPOKE_ENTRY(Device, GetProperties, get_properties);
  SPOKE_ENTRY(Device, GetComputeProperties, get_compute_properties);
  SPOKE_ENTRY(Device, GetModuleProperties, get_module_properties);
  SPOKE_ENTRY(Device, GetCommandQueueGroupProperties, get_queue_groups);
  SPOKE_ENTRY(Device, GetMemoryProperties, get_memories);
  SPOKE_ENTRY(Device, GetMemoryAccessProperties, get_memory_access);
  SPOKE_ENTRY(Device, GetCacheProperties, get_caches);
  SPOKE_ENTRY(Device, GetImageProperties, get_image_properties);
  SPOKE_ENTRY(Device, GetP2PProperties, get_link);
  SPOKE_ENTRY(Device, CanAccessPeer, can_access_peer);
  SPOKE_ENTRY(Device, GetStatus, get_status);
  SPOKE_ENTRY(Device, GetGlobalTimestamps, get_timestamps);
  if (offers_newer_api(version))
    newer_slot<decltype(get_root)>(table, 18) = entry<"zeDeviceGetRootDevice", get_root, false>;
  return ZE_RESULT_SUCCESS;
}

}  // namespace spoke::ze_test
