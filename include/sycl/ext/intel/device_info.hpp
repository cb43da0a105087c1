// sycl_ext_intel_device_info, and DPC++'s other queries about a device.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <string>

#include <sycl/abi/extensions.hpp>
#include <sycl/id.hpp>
#include <sycl/info.hpp>

namespace sycl {
namespace detail {

template <typename T, abi::hardware_fact Fact>
struct hardware_info {
  using return_type = T;
  static T get(abi::device* device) { return static_cast<T>(abi::hardware_number(device, Fact)); }
};

template <typename T, aspect Needed>
struct unknown_info {
  using return_type = T;
  static T get(abi::device* device) {
    abi::refuse_query(device, static_cast<std::uint32_t>(Needed));
  }
};

}  // namespace detail

namespace ext::intel::info::device {

#define SPOKE_HARDWARE(name, T, fact) \
  struct name : sycl::detail::hardware_info<T, sycl::detail::abi::hardware_fact::fact> {}
#define SPOKE_UNKNOWN(name, T) \
  struct name : sycl::detail::unknown_info<T, aspect::ext_intel_##name> {}
SPOKE_HARDWARE(free_memory, std::uint64_t, free_memory_bytes);
SPOKE_HARDWARE(memory_clock_rate, std::uint32_t, memory_clock_mhz);
SPOKE_HARDWARE(memory_bus_width, std::uint32_t, memory_bus_bits);
SPOKE_UNKNOWN(device_id, std::uint32_t);
SPOKE_UNKNOWN(gpu_eu_count, std::uint32_t);
SPOKE_UNKNOWN(gpu_eu_count_per_subslice, std::uint32_t);
SPOKE_UNKNOWN(gpu_eu_simd_width, std::uint32_t);
SPOKE_UNKNOWN(gpu_hw_threads_per_eu, std::uint32_t);
SPOKE_UNKNOWN(gpu_slices, std::uint32_t);
SPOKE_UNKNOWN(gpu_subslices_per_slice, std::uint32_t);
SPOKE_UNKNOWN(max_mem_bandwidth, std::uint64_t);
#undef SPOKE_UNKNOWN
#undef SPOKE_HARDWARE

struct uuid {
  using return_type = std::array<unsigned char, 16>;
  static return_type get(sycl::detail::abi::device* device) {
    return_type bytes{};
    sycl::detail::abi::get_uuid(device, bytes.data());
    return bytes;
  }
};

struct pci_address {
  using return_type = std::string;
  static return_type get(sycl::detail::abi::device* device) {
    const auto place = static_cast<unsigned>(
        sycl::detail::abi::hardware_number(device, sycl::detail::abi::hardware_fact::pci_address));
    char text[16];
    std::snprintf(text, sizeof text, "%04x:%02x:%02x.0", place >> 16U, place >> 8U & 0xffU,
                  place & 0xffU);
    return text;
  }
};

}  // namespace ext::intel::info::device

namespace ext::oneapi::info::device {
struct num_compute_units
    : sycl::detail::number_info<std::size_t, sycl::detail::fact::compute_units> {};
}  // namespace ext::oneapi::info::device

// Programs keep these counts in an int, so they stop there, though launches may have more.
namespace ext::oneapi::experimental::info::device {

struct max_global_work_groups : sycl::detail::fixed_info<std::size_t, INT32_MAX> {};

template <int Dimensions>
struct max_work_groups {
  using return_type = id<Dimensions>;
  static return_type get(sycl::detail::abi::device*) { return return_type() + INT32_MAX; }
};

}  // namespace ext::oneapi::experimental::info::device

// DPC++'s older names.
namespace info::device {

struct atomic64 : detail::aspect_info<aspect::atomic64> {};
struct usm_device_allocations : detail::aspect_info<aspect::usm_device_allocations> {};
struct usm_host_allocations : detail::aspect_info<aspect::usm_host_allocations> {};
struct usm_shared_allocations : detail::aspect_info<aspect::usm_shared_allocations> {};
struct usm_system_allocations : detail::aspect_info<aspect::usm_system_allocations> {};

using ext_intel_device_info_uuid = ext::intel::info::device::uuid;
using ext_intel_gpu_eu_count = ext::intel::info::device::gpu_eu_count;
using ext_intel_gpu_eu_count_per_subslice = ext::intel::info::device::gpu_eu_count_per_subslice;
using ext_intel_gpu_eu_simd_width = ext::intel::info::device::gpu_eu_simd_width;
using ext_intel_gpu_slices = ext::intel::info::device::gpu_slices;
using ext_intel_gpu_subslices_per_slice = ext::intel::info::device::gpu_subslices_per_slice;
using ext_intel_pci_address = ext::intel::info::device::pci_address;
using ext_oneapi_max_work_groups_1d = ext::oneapi::experimental::info::device::max_work_groups<1>;
using ext_oneapi_max_work_groups_2d = ext::oneapi::experimental::info::device::max_work_groups<2>;
using ext_oneapi_max_work_groups_3d = ext::oneapi::experimental::info::device::max_work_groups<3>;

}  // namespace info::device
}  // namespace sycl
