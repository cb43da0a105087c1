#include "report.hpp"

#include <sycl/platform.hpp>

#include "support/settings.hpp"
#include "support/text.hpp"

namespace spoke::sycl_ls {

const char* setting_in_force() {
  for (const char* name : selector_settings)
    if (!unquote(text_setting(name).value_or("")).empty()) return name;
  return nullptr;
}

std::vector<listed_device> listed_devices(const std::vector<answer>& checks) {
  std::vector<listed_device> listed;
  for (const sycl::device& device : sycl::device::get_devices())
    for (const abi::finding* driver : abi::findings_of_drivers())
      for (const abi::finding* finding : abi::findings_of_devices(driver))
        if (abi::device_of_finding(finding) == sycl::detail::internals::state(device))
          listed.push_back({device, finding, driver,
                            listed.size() < checks.size() ? &checks[listed.size()] : nullptr,
                            device == sycl::device()});
  return listed;
}

const char* type_of(const sycl::device& device) {
  if (device.is_cpu()) return "cpu";
  return device.is_gpu() ? "gpu" : "fpga";
}

}  // namespace spoke::sycl_ls
