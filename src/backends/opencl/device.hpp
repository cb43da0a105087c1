// One OpenCL device that Spoke can use.
#pragma once

#include "backend/device.hpp"
#include "backends/opencl/icd/platform.hpp"
#include "backends/opencl/memory_support.hpp"

namespace spoke::opencl {

class device final : public backend::device {
 public:
  // Throws `unavailable` to say what the device lacks.
  device(const icd::platform& driver, const icd::device& found, const device* parent = nullptr);

  const backend::device_info& info() const override { return info_; }
  const compile_target& target() const override { return target_; }

  // PoCL and NVIDIA's driver have caches of their own.
  bool gains_from_kept_binaries() const override { return !is_pocl() && !takes_ptx(); }

  std::uintptr_t native_handle() const override { return reinterpret_cast<std::uintptr_t>(id_); }

  // In partition.cpp.
  backend::partition_support partitions() const override;
  std::vector<std::unique_ptr<backend::device>> partition(
      const backend::partition_rule& rule) override;

  static backend::partition_rule origin_of(const icd::platform& driver, cl_device_id sub_device);

  const device* parent() const { return parent_; }
  const icd::platform& driver() const { return driver_; }
  cl_device_id id() const { return id_; }
  memory_source memory() const { return memory_; }
  bool takes_ptx() const { return target_.format == code_format::opencl_ptx; }
  bool is_pocl() const { return driver_.name == "Portable Computing Language"; }

 private:
  void describe_hardware(const device_query& query);
  void describe_for_spirv(const device_query& query);
  void describe_for_ptx(const device_query& query, int cuda_version);

  const icd::platform& driver_;
  cl_device_id id_;
  const device* parent_;
  backend::device_info info_;
  compile_target target_;
  memory_source memory_;
};

}  // namespace spoke::opencl
