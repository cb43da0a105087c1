// A platform of a loaded OpenCL driver. Spoke calls drivers directly, never through libOpenCL.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <CL/cl_icd.h>

#include "backend/driver.hpp"

namespace spoke::opencl::icd {

struct device {
  cl_device_id id = nullptr;
  std::string uuid;  // for device_info::uuid
};

// It lives until the process ends.
struct platform {
  cl_platform_id id = nullptr;
  // Serves every object of the platform; never call through an object's own table, which version 2
  // of the ICD protocol may leave empty. Null where the driver lacks a function, and for all those
  // that are newer than the platform's version.
  cl_icd_dispatch cl{};
  std::string name;
  std::string vendor;
  std::string version;
  std::vector<device> devices;  // never empty, and of every type but `custom`

  // Null if the driver lacks it.
  template <typename Pointer>
  Pointer extension(const char* function) const {
    if (cl.clGetExtensionFunctionAddressForPlatform == nullptr) return nullptr;
    return reinterpret_cast<Pointer>(cl.clGetExtensionFunctionAddressForPlatform(id, function));
  }

  // A string property of a device without surrounding blanks; empty if the driver refuses.
  std::string text(cl_device_id device, cl_device_info property) const;
};

// Makes the backend's platform from the devices that Spoke can use, and adds a refusal for each of
// the others. It may have no device. It creates no context, and may throw as driver::start may.
using platform_maker = std::unique_ptr<backend::platform>(const platform&,
                                                          std::vector<backend::refusal>&);

// One for each registration, good or bad.
std::vector<backend::driver> find_drivers(platform_maker* make);

}  // namespace spoke::opencl::icd
