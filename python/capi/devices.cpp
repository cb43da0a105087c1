// What can be asked of a device or a platform, its parts and its peers.
#include <algorithm>
#include <iterator>

#include "handles.hpp"

namespace spoke::capi {
namespace {

namespace info = sycl::info;

// From DPCTLSyclAspectType's `cpu` on.
constexpr sycl::aspect aspects[] = {sycl::aspect::cpu,
                                    sycl::aspect::gpu,
                                    sycl::aspect::accelerator,
                                    sycl::aspect::custom,
                                    sycl::aspect::fp16,
                                    sycl::aspect::fp64,
                                    sycl::aspect::atomic64,
                                    sycl::aspect::image,
                                    sycl::aspect::online_compiler,
                                    sycl::aspect::online_linker,
                                    sycl::aspect::queue_profiling,
                                    sycl::aspect::usm_device_allocations,
                                    sycl::aspect::usm_host_allocations,
                                    sycl::aspect::usm_shared_allocations,
                                    sycl::aspect::usm_system_allocations,
                                    sycl::aspect::usm_atomic_host_allocations,
                                    sycl::aspect::usm_atomic_shared_allocations,
                                    sycl::aspect::host_debuggable,
                                    sycl::aspect::emulated};
static_assert(std::size(aspects) == emulated - cpu + 1);

// In the order of DPCTLPartitionAffinityDomainType.
using domain_type = info::partition_affinity_domain;
constexpr domain_type domains[] = {domain_type::not_applicable,    domain_type::numa,
                                   domain_type::L4_cache,          domain_type::L3_cache,
                                   domain_type::L2_cache,          domain_type::L1_cache,
                                   domain_type::next_partitionable};

size_t* give_sizes(const std::vector<std::size_t>& sizes) {
  auto* const copy = new size_t[sizes.size()];
  std::ranges::copy(sizes, copy);
  return copy;
}

template <int Dimensions>
size_t* give_item_limits(const sycl::device& device) {
  const auto limits = device.get_info<info::device::max_work_item_sizes<Dimensions>>();
  std::vector<std::size_t> sizes(Dimensions);
  for (int dimension = 0; dimension < Dimensions; ++dimension) sizes[dimension] = limits[dimension];
  return give_sizes(sizes);
}

template <info::partition_property How, typename Parts>
DPCTLDeviceVectorRef give_parts(const sycl::device& device, const Parts& parts) {
  return give_list(device.create_sub_devices<How>(parts));
}

}  // namespace
}  // namespace spoke::capi

using namespace spoke;
using namespace spoke::capi;

#define SPOKE_DEVICE_FACT(Type, Name, descriptor)                                             \
  Type DPCTLDevice_Get##Name(DPCTLSyclDeviceRef device) {                                     \
    return guarded(                                                                           \
        [&]() -> Type { return SPOKE_OBJECT(device).get_info<info::device::descriptor>(); }); \
  }

SPOKE_DEVICE_FACT(uint32_t, MaxComputeUnits, max_compute_units)
SPOKE_DEVICE_FACT(uint32_t, MaxClockFrequency, max_clock_frequency)
SPOKE_DEVICE_FACT(uint32_t, MaxWorkItemDims, max_work_item_dimensions)
SPOKE_DEVICE_FACT(uint32_t, MaxNumSubGroups, max_num_sub_groups)
SPOKE_DEVICE_FACT(uint32_t, PartitionMaxSubDevices, partition_max_sub_devices)
SPOKE_DEVICE_FACT(uint32_t, GlobalMemCacheLineSize, global_mem_cache_line_size)
SPOKE_DEVICE_FACT(uint32_t, MaxReadImageArgs, max_read_image_args)
SPOKE_DEVICE_FACT(uint32_t, MaxWriteImageArgs, max_write_image_args)
SPOKE_DEVICE_FACT(uint32_t, PreferredVectorWidthChar, preferred_vector_width_char)
SPOKE_DEVICE_FACT(uint32_t, PreferredVectorWidthShort, preferred_vector_width_short)
SPOKE_DEVICE_FACT(uint32_t, PreferredVectorWidthInt, preferred_vector_width_int)
SPOKE_DEVICE_FACT(uint32_t, PreferredVectorWidthLong, preferred_vector_width_long)
SPOKE_DEVICE_FACT(uint32_t, PreferredVectorWidthFloat, preferred_vector_width_float)
SPOKE_DEVICE_FACT(uint32_t, PreferredVectorWidthDouble, preferred_vector_width_double)
SPOKE_DEVICE_FACT(uint32_t, PreferredVectorWidthHalf, preferred_vector_width_half)
SPOKE_DEVICE_FACT(uint32_t, NativeVectorWidthChar, native_vector_width_char)
SPOKE_DEVICE_FACT(uint32_t, NativeVectorWidthShort, native_vector_width_short)
SPOKE_DEVICE_FACT(uint32_t, NativeVectorWidthInt, native_vector_width_int)
SPOKE_DEVICE_FACT(uint32_t, NativeVectorWidthLong, native_vector_width_long)
SPOKE_DEVICE_FACT(uint32_t, NativeVectorWidthFloat, native_vector_width_float)
SPOKE_DEVICE_FACT(uint32_t, NativeVectorWidthDouble, native_vector_width_double)
SPOKE_DEVICE_FACT(uint32_t, NativeVectorWidthHalf, native_vector_width_half)
SPOKE_DEVICE_FACT(uint64_t, GlobalMemSize, global_mem_size)
SPOKE_DEVICE_FACT(uint64_t, GlobalMemCacheSize, global_mem_cache_size)
SPOKE_DEVICE_FACT(uint64_t, LocalMemSize, local_mem_size)
SPOKE_DEVICE_FACT(uint64_t, MaxMemAllocSize, max_mem_alloc_size)
SPOKE_DEVICE_FACT(size_t, MaxWorkGroupSize, max_work_group_size)
SPOKE_DEVICE_FACT(size_t, ProfilingTimerResolution, profiling_timer_resolution)
SPOKE_DEVICE_FACT(size_t, Image2dMaxWidth, image2d_max_width)
SPOKE_DEVICE_FACT(size_t, Image2dMaxHeight, image2d_max_height)
SPOKE_DEVICE_FACT(size_t, Image3dMaxWidth, image3d_max_width)
SPOKE_DEVICE_FACT(size_t, Image3dMaxHeight, image3d_max_height)
SPOKE_DEVICE_FACT(size_t, Image3dMaxDepth, image3d_max_depth)
SPOKE_DEVICE_FACT(bool, SubGroupIndependentForwardProgress, sub_group_independent_forward_progress)

#define SPOKE_TEXT_FACT(Kind, owner, Name, descriptor)                                       \
  const char* DPCTL##Kind##_Get##Name(DPCTLSycl##Kind##Ref owner) {                          \
    return guarded(                                                                          \
        [&] { return give_text(SPOKE_OBJECT(owner).get_info<info::owner::descriptor>()); }); \
  }

SPOKE_TEXT_FACT(Device, device, Name, name)
SPOKE_TEXT_FACT(Device, device, Vendor, vendor)
SPOKE_TEXT_FACT(Device, device, DriverVersion, driver_version)
SPOKE_TEXT_FACT(Platform, platform, Name, name)
SPOKE_TEXT_FACT(Platform, platform, Vendor, vendor)
SPOKE_TEXT_FACT(Platform, platform, Version, version)

DPCTLSyclPlatformRef DPCTLDevice_GetPlatform(DPCTLSyclDeviceRef device) {
  return guarded([&] { return give(SPOKE_OBJECT(device).get_platform()); });
}

DPCTLSyclDeviceType DPCTLDevice_GetDeviceType(DPCTLSyclDeviceRef device) {
  return guarded([&] { return to_c(SPOKE_OBJECT(device).get_info<info::device::device_type>()); });
}

bool DPCTLDevice_IsCPU(DPCTLSyclDeviceRef device) {
  return guarded([&] { return SPOKE_OBJECT(device).is_cpu(); });
}

bool DPCTLDevice_IsGPU(DPCTLSyclDeviceRef device) {
  return guarded([&] { return SPOKE_OBJECT(device).is_gpu(); });
}

bool DPCTLDevice_IsAccelerator(DPCTLSyclDeviceRef device) {
  return guarded([&] { return SPOKE_OBJECT(device).is_accelerator(); });
}

bool DPCTLDevice_HasAspect(DPCTLSyclDeviceRef device, DPCTLSyclAspectType aspect) {
  return guarded([&] {
    const sycl::device& asked = SPOKE_OBJECT(device);
    return aspect >= cpu && aspect <= emulated && asked.has(aspects[aspect - cpu]);
  });
}

size_t* DPCTLDevice_GetMaxWorkItemSizes1d(DPCTLSyclDeviceRef device) {
  return guarded([&] { return give_item_limits<1>(SPOKE_OBJECT(device)); });
}

size_t* DPCTLDevice_GetMaxWorkItemSizes2d(DPCTLSyclDeviceRef device) {
  return guarded([&] { return give_item_limits<2>(SPOKE_OBJECT(device)); });
}

size_t* DPCTLDevice_GetMaxWorkItemSizes3d(DPCTLSyclDeviceRef device) {
  return guarded([&] { return give_item_limits<3>(SPOKE_OBJECT(device)); });
}

size_t* DPCTLDevice_GetSubGroupSizes(DPCTLSyclDeviceRef device, size_t* count) {
  return guarded([&] {
    *not_null(count, "count") = 0;
    const auto sizes = SPOKE_OBJECT(device).get_info<info::device::sub_group_sizes>();
    size_t* const given = give_sizes(sizes);
    *count = sizes.size();
    return given;
  });
}

DPCTLGlobalMemCacheType DPCTLDevice_GetGlobalMemCacheType(DPCTLSyclDeviceRef device) {
  return guarded([&] {
    const auto type = SPOKE_OBJECT(device).get_info<info::device::global_mem_cache_type>();
    if (type == info::global_mem_cache_type::none) return DPCTL_MEM_CACHE_TYPE_NONE;
    return type == info::global_mem_cache_type::read_only ? DPCTL_MEM_CACHE_TYPE_READ_ONLY
                                                          : DPCTL_MEM_CACHE_TYPE_READ_WRITE;
  });
}

DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesEqually(DPCTLSyclDeviceRef device, size_t units) {
  return guarded([&] {
    return give_parts<info::partition_property::partition_equally>(SPOKE_OBJECT(device), units);
  });
}

DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByCounts(DPCTLSyclDeviceRef device, size_t* units,
                                                          size_t count) {
  return guarded([&] {
    const std::span given = array_of(units, count, "units");
    // SYCL would skip it.
    if (std::ranges::count(given, 0U) != 0)
      fail(error_kind::invalid, "a sub-device cannot have 0 compute units.");
    return give_parts<info::partition_property::partition_by_counts>(
        SPOKE_OBJECT(device), std::vector<std::size_t>(given.begin(), given.end()));
  });
}

DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByAffinity(
    DPCTLSyclDeviceRef device, DPCTLPartitionAffinityDomainType domain) {
  return guarded([&] {
    const auto index = static_cast<unsigned>(domain);
    if (index >= std::size(domains))
      fail(error_kind::invalid, "{} is not a DPCTLPartitionAffinityDomainType.", index);
    return give_parts<info::partition_property::partition_by_affinity_domain>(SPOKE_OBJECT(device),
                                                                              domains[index]);
  });
}

DPCTLSyclDeviceRef DPCTLDevice_GetParentDevice(DPCTLSyclDeviceRef device) {
  return guarded(
      [&] { return give(SPOKE_OBJECT(device).get_info<info::device::parent_device>()); });
}

// Unlike SYCL's, dpctl's device is not its own peer.
bool DPCTLDevice_CanAccessPeer(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer,
                               DPCTLPeerAccessType access) {
  using sycl::ext::oneapi::peer_access;
  return guarded([&] {
    return SPOKE_OBJECT(device) != SPOKE_OBJECT(peer) &&
           SPOKE_OBJECT(device).ext_oneapi_can_access_peer(
               SPOKE_OBJECT(peer), access == atomics_supported ? peer_access::atomics_supported
                                                               : peer_access::access_supported);
  });
}

void DPCTLDevice_EnablePeerAccess(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer) {
  guarded([&] { SPOKE_OBJECT(device).ext_oneapi_enable_peer_access(SPOKE_OBJECT(peer)); });
}

void DPCTLDevice_DisablePeerAccess(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer) {
  guarded([&] { SPOKE_OBJECT(device).ext_oneapi_disable_peer_access(SPOKE_OBJECT(peer)); });
}
