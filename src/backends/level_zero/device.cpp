#include "backends/level_zero/device.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

#include "backend/driver.hpp"
#include "backends/spirv/device_limits.hpp"

namespace spoke::level_zero {
namespace {

constexpr std::string_view asking = "ask a Level Zero device for its properties";

[[noreturn]] void refuse(std::string cause, std::string remedy) {
  throw backend::unavailable(backend::outcome::unusable, std::move(cause), std::move(remedy));
}

template <typename Properties>
Properties ask(ze_result_t (*get)(ze_device_handle_t, Properties*), ze_device_handle_t device,
               ze_structure_type_t type, void* extension = nullptr) {
  auto found = tagged<Properties>(type);
  found.pNext = extension;
  check(get(device, &found), asking);
  return found;
}

template <typename Properties>
std::vector<Properties> ask_all(ze_result_t (*get)(ze_device_handle_t, std::uint32_t*, Properties*),
                                ze_device_handle_t device, ze_structure_type_t type) {
  return ask_list(asking, tagged<Properties>(type), std::bind_front(get, device));
}

std::vector<ze_device_handle_t> parts_of(ze_device_handle_t whole) {
  return ask_list(asking, ze_device_handle_t(), std::bind_front(ze.DeviceGetSubDevices, whole));
}

bool has_all(std::uint32_t flags, std::uint32_t wanted) { return (flags & wanted) == wanted; }

}  // namespace

driver_info::driver_info(ze_driver_handle_t driver) : handle(driver) {
  constexpr std::string_view action = "ask a Level Zero driver for its properties";
  static_assert(sizeof(ze_api_version_t) == sizeof(api));
  check(ze.DriverGetApiVersion(handle, reinterpret_cast<ze_api_version_t*>(&api)), action);
  auto properties = tagged<ze_driver_properties_t>(ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
  check(ze.DriverGetProperties(handle, &properties), action);
  const std::uint32_t number = properties.driverVersion;  // as Intel packs it
  version = fmt::format("{}.{}.{}", number >> 24U, number >> 16U & 0xffU, number & 0xffffU);
  for (const auto& each : ask_list(action, ze_driver_extension_properties_t(),
                                   std::bind_front(ze.DriverGetExtensionProperties, handle))) {
    const std::string_view name = each.name;
    has_float_atomics |= name == ZE_FLOAT_ATOMICS_EXT_NAME;
    has_relaxed_limits |= name == ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME;
  }
}

device::device(const driver_info& driver, ze_device_handle_t handle, const device* parent)
    : driver_(driver), handle_(handle), parent_(parent), parts_(parts_of(handle)) {
  if (driver.api < api_version(1))
    refuse("its driver implements Level Zero 1.0, and Spoke needs 1.1", "Update the driver.");
  describe_hardware();
  describe_kernels();
  describe_memory();
  describe_queues();
}

void device::describe_hardware() {
  // The newer structure gives the timer's frequency, and the older its period, rounded.
  const bool gives_frequency = driver_.api >= api_version(2);
  const auto found = ask(ze.DeviceGetProperties, handle_,
                         gives_frequency ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                         : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  using enum backend::device_type;
  info_.type = found.type == ZE_DEVICE_TYPE_GPU   ? gpu
               : found.type == ZE_DEVICE_TYPE_CPU ? cpu
                                                  : accelerator;
  info_.name = std::string(found.name, strnlen(found.name, sizeof found.name));
  info_.vendor_id = found.vendorId;
  info_.vendor = found.vendorId == 0x8086 ? "Intel(R) Corporation"
                                          : fmt::format("vendor {:#06x}", found.vendorId);
  info_.version =
      fmt::format("{}.{}", ZE_MAJOR_VERSION(driver_.api), ZE_MINOR_VERSION(driver_.api));
  info_.driver_version = driver_.version;
  info_.uuid.assign(reinterpret_cast<const char*>(found.uuid.id), sizeof found.uuid.id);
  info_.compute_units =
      std::max(found.numSlices * found.numSubslicesPerSlice * found.numEUsPerSubslice, 1U);
  info_.clock_mhz = found.coreClockRate;
  info_.error_correction = has_all(found.flags, ZE_DEVICE_PROPERTY_FLAG_ECC);
  facts_.plain_allocation_bytes = found.maxMemAllocSize;

  const auto resolution = static_cast<double>(std::max<std::uint64_t>(found.timerResolution, 1));
  facts_.nanoseconds_per_tick = gives_frequency ? 1e9 / resolution : resolution;
  info_.timer_nanoseconds = static_cast<std::uint32_t>(std::ceil(facts_.nanoseconds_per_tick));
  if (found.timestampValidBits > 0 && found.timestampValidBits < 64)
    facts_.tick_mask = (std::uint64_t{1} << found.timestampValidBits) - 1;
  target_.identity = fmt::format("Level Zero; device {:#x}; {}", found.deviceId, driver_.version);
}

void device::describe_kernels() {
  auto atomics =
      tagged<ze_float_atomic_ext_properties_t>(ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES);
  const auto code =
      ask(ze.DeviceGetModuleProperties, handle_, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES,
          driver_.has_float_atomics ? &atomics : nullptr);
  if (code.spirvVersionSupported == 0)
    refuse("its driver takes no SPIR-V", "Use a GPU; other accelerators run only their own code.");
  target_.format_version = ZE_MAJOR_VERSION(code.spirvVersionSupported) * 10 +
                           std::min(ZE_MINOR_VERSION(code.spirvVersionSupported), 9U);
  // Level Zero's SPIR-V environment requires generic addresses and every memory scope.
  target_.spirv = {
      .fp16 = has_all(code.flags, ZE_DEVICE_MODULE_FLAG_FP16),
      .fp64 = has_all(code.flags, ZE_DEVICE_MODULE_FLAG_FP64),
      .atomic64 = has_all(code.flags, ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS),
      .float_atomic_add = has_all(atomics.fp32Flags, ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD |
                                                         ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD),
      .system_scope = true,
      .generic_addresses = true};
  info_.float_denormals = has_all(code.fp32flags, ZE_DEVICE_FP_FLAG_DENORM);
  info_.rounds_float_division = has_all(code.fp32flags, ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT);

  const auto groups =
      ask(ze.DeviceGetComputeProperties, handle_, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  const auto* sizes = groups.subGroupSizes;
  spirv::describe(
      {.max_group_size = groups.maxTotalGroupSize,
       .max_local_size = {groups.maxGroupSizeX, groups.maxGroupSizeY, groups.maxGroupSizeZ},
       .sub_group_sizes = {sizes, sizes + std::min<std::size_t>(groups.numSubGroupSizes,
                                                                ZE_SUBGROUPSIZE_COUNT)},
       .parameter_bytes = code.maxArgumentsSize,
       .local_memory_bytes = groups.maxSharedLocalMemory},
      info_, target_);
  facts_.max_group_count = {groups.maxGroupCountX, groups.maxGroupCountY, groups.maxGroupCountZ};
}

void device::describe_memory() {
  for (const auto& each :
       ask_all(ze.DeviceGetMemoryProperties, handle_, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES))
    info_.global_memory_bytes += each.totalSize;
  info_.max_allocation_bytes = std::max(facts_.plain_allocation_bytes,
                                        driver_.has_relaxed_limits ? info_.global_memory_bytes : 0);
  for (const auto& each :
       ask_all(ze.DeviceGetCacheProperties, handle_, ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES))
    info_.cache_bytes = std::max<std::uint64_t>(info_.cache_bytes, each.cacheSize);
  info_.cache_line_bytes = 64;  // Level Zero does not say

  const auto access = ask(ze.DeviceGetMemoryAccessProperties, handle_,
                          ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  constexpr std::uint32_t usable = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
  constexpr std::uint32_t atomic = ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC;
  if (!has_all(access.hostAllocCapabilities, usable) ||
      !has_all(access.deviceAllocCapabilities, usable))
    refuse("it cannot use both host and device allocations", "Use another device.");
  info_.shared_allocations = has_all(access.sharedSingleDeviceAllocCapabilities, usable);
  info_.atomic_host_allocations = has_all(access.hostAllocCapabilities, atomic);
  info_.atomic_shared_allocations = has_all(access.sharedSingleDeviceAllocCapabilities, atomic);
  facts_.reaches_all_shared_memory = has_all(access.sharedCrossDeviceAllocCapabilities, usable);
}

void device::describe_queues() {
  const auto groups = ask_all(ze.DeviceGetCommandQueueGroupProperties, handle_,
                              ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
  const auto compute = std::ranges::find_if(groups, [](const auto& each) {
    return has_all(each.flags, ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE);
  });
  if (compute == groups.end()) refuse("it has no queue that runs kernels", "Use another device.");
  facts_.compute_ordinal = compute - groups.begin();
  facts_.max_pattern_bytes = compute->maxMemoryFillPatternSize;
}

// Its sub-devices are tiles, each with memory of its own.
backend::partition_support device::partitions() const {
  if (parts_.size() < 2) return {};
  return {.max_sub_devices = static_cast<std::uint32_t>(parts_.size()),
          .domains = {backend::affinity_domain::numa}};
}

std::vector<std::unique_ptr<backend::device>> device::partition(const backend::partition_rule&) {
  std::vector<std::unique_ptr<backend::device>> made;
  made.reserve(parts_.size());
  for (ze_device_handle_t part : parts_)
    made.push_back(std::make_unique<device>(driver_, part, this));
  const std::scoped_lock lock(mutex_);
  for (const auto& each : made) known_parts_.push_back(&as_device(*each));
  return made;
}

backend::peer_support device::support_for_peer(const backend::device& peer) const {
  ze_device_handle_t other = static_cast<const device&>(peer).handle_;
  ze_bool_t can_access = 0;
  auto link = tagged<ze_device_p2p_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_P2P_PROPERTIES);
  if (ze.DeviceCanAccessPeer(handle_, other, &can_access) != ZE_RESULT_SUCCESS || can_access == 0 ||
      ze.DeviceGetP2PProperties(handle_, other, &link) != ZE_RESULT_SUCCESS)
    return {};
  return {has_all(link.flags, ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS),
          has_all(link.flags, ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS)};
}

// The driver has no such switch, so this only decides which way copies go.
void device::set_peer_access(backend::device& peer, bool enabled) {
  const std::scoped_lock lock(mutex_);
  std::erase(peers_, &as_device(peer));
  if (enabled) peers_.push_back(&as_device(peer));
}

device* device::find(ze_device_handle_t wanted) {
  if (wanted == handle_) return this;
  const std::scoped_lock lock(mutex_);
  for (device* part : known_parts_)
    if (device* found = part->find(wanted)) return found;
  return std::ranges::count(parts_, wanted) != 0 ? this : nullptr;
}

bool device::is_within(const device& other) const {
  return this == &other || (parent_ != nullptr && parent_->is_within(other));
}

bool device::reaches(const device& owner) const {
  if (is_within(owner) || owner.is_within(*this)) return true;
  const std::scoped_lock lock(mutex_);
  return std::ranges::count(peers_, &owner) != 0;
}

}  // namespace spoke::level_zero
