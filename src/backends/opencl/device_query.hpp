// Asks a driver about one device. What the driver does not know is zero or empty.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "backends/opencl/icd/platform.hpp"

namespace spoke::opencl {

class device_query {
 public:
  device_query(const icd::platform& owner, cl_device_id device)
      : driver(owner), id_(device), extensions_(' ' + text(CL_DEVICE_EXTENSIONS) + ' ') {}

  std::string text(cl_device_info property) const { return driver.text(id_, property); }

  template <typename T>
  T get(cl_device_info property) const {
    T value{};
    const cl_int result = driver.cl.clGetDeviceInfo(id_, property, sizeof value, &value, nullptr);
    return result == CL_SUCCESS ? value : T{};
  }

  std::vector<std::size_t> sizes(cl_device_info property) const {
    std::size_t bytes = 0;
    if (driver.cl.clGetDeviceInfo(id_, property, 0, nullptr, &bytes) != CL_SUCCESS) return {};
    std::vector<std::size_t> values(bytes / sizeof(std::size_t));
    if (driver.cl.clGetDeviceInfo(id_, property, values.size() * sizeof(std::size_t), values.data(),
                                  nullptr) != CL_SUCCESS)
      return {};
    return values;
  }

  bool has_bits(cl_device_info property, cl_bitfield bits) const {
    return (get<cl_bitfield>(property) & bits) == bits;
  }

  bool has_extension(std::string_view name) const {
    return extensions_.find(' ' + std::string(name) + ' ') != std::string::npos;
  }

  const icd::platform& driver;

 private:
  cl_device_id id_;
  std::string extensions_;
};

}  // namespace spoke::opencl
