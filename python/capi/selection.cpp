// Finding platforms and devices, and describing them.
#include <algorithm>
#include <cstdio>
#include <string>

#include "handles.hpp"

namespace spoke::capi {
namespace {

namespace selectors = dpctl::syclinterface;
namespace info = sycl::info;

DPCTLSyclDeviceType type_of(const sycl::device& device) {
  return to_c(device.get_info<info::device::device_type>());
}

std::vector<sycl::device> matching(int mask, std::vector<sycl::device> devices) {
  if (mask == 0) return {};
  if ((mask & DPCTL_ALL_BACKENDS) == 0) mask |= DPCTL_ALL_BACKENDS;
  if ((mask & ~DPCTL_ALL_BACKENDS) == 0) mask |= DPCTL_ALL;
  std::erase_if(devices, [&](const sycl::device& device) {
    return (mask & to_c(device.get_backend())) == 0 || (mask & type_of(device)) == 0;
  });
  return devices;
}

int position_of(const sycl::device& device, int mask) {
  const std::vector<sycl::device> devices = matching(mask, sycl::device::get_devices());
  const auto found = std::ranges::find(devices, device);
  return found == devices.end() ? -1 : static_cast<int>(found - devices.begin());
}

int relative_id(const sycl::device& device) {
  return position_of(device, int{to_c(device.get_backend())} | int{type_of(device)});
}

const char* name_of(sycl::backend backend) {
  return sycl::detail::backend_names[static_cast<int>(backend)];
}

std::string filter_string(const sycl::device& device) {
  const char* const type = device.is_cpu()           ? "cpu"
                           : device.is_gpu()         ? "gpu"
                           : device.is_accelerator() ? "accelerator"
                                                     : "custom";
  return fmt::format("{}:{}:{}", name_of(device.get_backend()), type, relative_id(device));
}

std::string row(int indent, int width, std::string_view label, std::string_view value) {
  return fmt::format("{:{}}{:{}}{}\n", "", indent, label, width, value);
}

std::string describe(const sycl::device& device) {
  return row(4, 16, "Name", device.get_info<info::device::name>()) +
         row(4, 16, "Driver version", device.get_info<info::device::driver_version>()) +
         row(4, 16, "Vendor", device.get_info<info::device::vendor>()) +
         row(4, 16, "Filter string", filter_string(device));
}

std::string describe(const sycl::platform& platform, std::size_t verbosity) {
  const std::string name = platform.get_info<info::platform::name>();
  const std::string version = platform.get_info<info::platform::version>();
  if (verbosity != 1 && verbosity != 2) return fmt::format("{} {}\n", name, version);
  const std::vector<sycl::device> devices = platform.get_devices();
  std::string text = row(4, 12, "Name", name) + row(4, 12, "Version", version) +
                     row(4, 12, "Vendor", platform.get_info<info::platform::vendor>()) +
                     row(4, 12, "Backend", name_of(platform.get_backend())) +
                     row(4, 12, "Num Devices", std::to_string(devices.size()));
  for (std::size_t index = 0; verbosity == 2 && index < devices.size(); ++index)
    text += row(6, 2, "#", std::to_string(index)) +
            row(8, 20, "Name", devices[index].get_info<info::device::name>()) +
            row(8, 20, "Version", devices[index].get_info<info::device::driver_version>()) +
            row(8, 20, "Filter string", filter_string(devices[index]));
  return text;
}

template <typename Selector, typename... Arguments>
DPCTLSyclDeviceSelectorRef give_selector(const Arguments&... arguments) {
  return wrap<selectors::dpctl_device_selector>(new Selector(arguments...));
}

sycl::device select(DPCTLSyclDeviceSelectorRef selector) {
  const auto& score = SPOKE_OBJECT(selector);
  return sycl::device([&](const sycl::device& device) { return score(device); });
}

}  // namespace
}  // namespace spoke::capi

using namespace spoke::capi;

DPCTLSyclDeviceSelectorRef DPCTLDefaultSelector_Create() {
  return guarded([] { return give_selector<selectors::dpctl_default_selector>(); });
}

DPCTLSyclDeviceSelectorRef DPCTLCPUSelector_Create() {
  return guarded([] { return give_selector<selectors::dpctl_cpu_selector>(); });
}

DPCTLSyclDeviceSelectorRef DPCTLGPUSelector_Create() {
  return guarded([] { return give_selector<selectors::dpctl_gpu_selector>(); });
}

DPCTLSyclDeviceSelectorRef DPCTLAcceleratorSelector_Create() {
  return guarded([] { return give_selector<selectors::dpctl_accelerator_selector>(); });
}

DPCTLSyclDeviceSelectorRef DPCTLFilterSelector_Create(const char* filter) {
  return guarded(
      [&] { return give_selector<selectors::dpctl_filter_selector>(not_null(filter, "filter")); });
}

void DPCTLDeviceSelector_Delete(DPCTLSyclDeviceSelectorRef selector) { destroy(selector); }

int DPCTLDeviceSelector_Score(DPCTLSyclDeviceSelectorRef selector, DPCTLSyclDeviceRef device) {
  return guarded_or(-1, [&] { return SPOKE_OBJECT(selector)(SPOKE_OBJECT(device)); });
}

DPCTLSyclDeviceRef DPCTLDevice_Create() {
  return guarded([] { return give(sycl::device()); });
}

DPCTLSyclDeviceRef DPCTLDevice_CreateFromSelector(DPCTLSyclDeviceSelectorRef selector) {
  return guarded([&] { return give(select(selector)); });
}

DPCTLSyclPlatformRef DPCTLPlatform_Create() {
  return guarded([] { return give(sycl::platform()); });
}

DPCTLSyclPlatformRef DPCTLPlatform_CreateFromSelector(DPCTLSyclDeviceSelectorRef selector) {
  return guarded([&] { return give(select(selector).get_platform()); });
}

DPCTLPlatformVectorRef DPCTLPlatform_GetPlatforms() {
  return guarded([] { return give_list(sycl::platform::get_platforms()); });
}

DPCTLDeviceVectorRef DPCTLPlatform_GetDevices(DPCTLSyclPlatformRef platform,
                                              DPCTLSyclDeviceType type) {
  return guarded([&] {
    const sycl::platform& owner = SPOKE_OBJECT(platform);
    return give_list(type == DPCTL_AUTOMATIC ? owner.get_devices(info::device_type::automatic)
                                             : matching(type, owner.get_devices()));
  });
}

DPCTLDeviceVectorRef DPCTLDeviceMgr_GetDevices(int mask) {
  return guarded([&] { return give_list(matching(mask, sycl::device::get_devices())); });
}

size_t DPCTLDeviceMgr_GetNumDevices(int mask) {
  return guarded([&] { return matching(mask, sycl::device::get_devices()).size(); });
}

int DPCTLDeviceMgr_GetPositionInDevices(DPCTLSyclDeviceRef device, int mask) {
  return guarded_or(-1, [&] { return position_of(SPOKE_OBJECT(device), mask); });
}

int64_t DPCTLDeviceMgr_GetRelativeId(DPCTLSyclDeviceRef device) {
  return guarded_or(-1, [&] { return relative_id(SPOKE_OBJECT(device)); });
}

// Every device that Spoke lists is a whole one, so none is a composite or a component.
DPCTLDeviceVectorRef DPCTLDeviceMgr_GetCompositeDevices() { return DPCTLDeviceVector_Create(); }

DPCTLDeviceVectorRef DPCTLPlatform_GetCompositeDevices(DPCTLSyclPlatformRef platform) {
  return guarded([&] {
    not_null(platform, "platform");
    return give_list<sycl::device>({});
  });
}

DPCTLDeviceVectorRef DPCTLDevice_GetComponentDevices(DPCTLSyclDeviceRef device) {
  return guarded([&] {
    not_null(device, "device");
    return give_list<sycl::device>({});
  });
}

DPCTLSyclDeviceRef DPCTLDevice_GetCompositeDevice(DPCTLSyclDeviceRef device) {
  return guarded([&]() -> DPCTLSyclDeviceRef {
    spoke::fail(spoke::error_kind::invalid, "'{}' is not part of a composite device.",
                SPOKE_OBJECT(device).get_info<info::device::name>());
  });
}

const char* DPCTLDeviceMgr_GetDeviceInfoStr(DPCTLSyclDeviceRef device) {
  return guarded([&] { return give_text(describe(SPOKE_OBJECT(device))); });
}

void DPCTLDeviceMgr_PrintDeviceInfo(DPCTLSyclDeviceRef device) {
  guarded([&] { std::fputs(describe(SPOKE_OBJECT(device)).c_str(), stdout); });
}

const char* DPCTLPlatformMgr_GetInfo(DPCTLSyclPlatformRef platform, size_t verbosity) {
  return guarded([&] { return give_text(describe(SPOKE_OBJECT(platform), verbosity)); });
}

void DPCTLPlatformMgr_PrintInfo(DPCTLSyclPlatformRef platform, size_t verbosity) {
  guarded([&] { std::fputs(describe(SPOKE_OBJECT(platform), verbosity).c_str(), stdout); });
}
