// What a backend has to offer. These objects live until the process ends, and making them creates
// no driver context and starts no thread.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/compile_request.hpp"

namespace spoke::backend {

class context;

enum class api : std::uint8_t { cuda, native_cpu, opencl };
enum class device_type : std::uint8_t { cpu, gpu, accelerator };

struct device_info {
  device_type type = device_type::cpu;
  std::string name;
  std::string vendor;
  std::string version;
  std::string driver_version;
  std::string uuid;  // its 16 bytes, the same through every backend; empty if unknown
  std::uint32_t vendor_id = 0;
  std::uint32_t compute_units = 0;
  std::uint32_t clock_mhz = 0;
  std::uint32_t vector_bytes = 0;  // of one native vector; 0 if the device has none

  std::uint32_t max_group_size = 0;
  extent max_local_size{};
  std::vector<std::uint32_t> sub_group_sizes;
  std::uint32_t default_sub_group_size = 0;
  std::uint64_t max_closure_bytes = 0;

  std::uint64_t global_memory_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
  std::uint64_t cache_bytes = 0;
  std::uint32_t cache_line_bytes = 0;
  bool error_correction = false;
  bool uses_host_memory =
      false;  // kernels and the host can use each other's pointers at full speed
  bool atomic_host_allocations = false;
  bool atomic_shared_allocations = false;

  // What only some OpenCL devices lack.
  bool host_allocations = true;
  bool shared_allocations = true;
  bool fp16 = true;
  bool fp64 = true;
  bool atomic64 = true;
  bool system_scope = true;
  bool float_denormals = true;
  bool rounds_float_division = true;  // correctly, and square roots too

  std::uint32_t timer_nanoseconds = 1;
};

class device {
 public:
  virtual ~device() = default;
  virtual const device_info& info() const = 0;
  virtual const compile_target& target() const = 0;

  // True if `context::load_driver_binary` is much quicker than `context::load`.
  virtual bool gains_from_kept_binaries() const { return false; }
};

struct platform_info {
  api backend = api::native_cpu;
  std::string name;
  std::string vendor;
  std::string version;
};

class platform {
 public:
  virtual ~platform() = default;
  virtual const platform_info& info() const = 0;
  virtual std::span<device* const> devices() const = 0;
  virtual std::unique_ptr<context> create_context(std::span<device* const> devices) = 0;
};

}  // namespace spoke::backend
