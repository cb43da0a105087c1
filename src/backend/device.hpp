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

enum class api : std::uint8_t { cuda, native_cpu, opencl, level_zero };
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

  // What only OpenCL's drivers report.
  std::string extensions;  // with spaces between them
  std::string profile;
  bool runs_native_kernels = false;
  bool prefers_user_sync = false;
};

// What compute units can share, from the widest to the narrowest.
enum class affinity_domain : std::uint8_t { numa, l4_cache, l3_cache, l2_cache, l1_cache };
enum class partition_kind : std::uint8_t { equally, by_counts, by_affinity };

// Each of these gives at least two sub-devices.
struct partition_support {
  std::uint32_t max_sub_devices = 0;
  bool equally = false;
  bool by_counts = false;
  std::vector<affinity_domain> domains;  // in the enumeration's order
};

struct partition_rule {
  partition_kind kind = partition_kind::equally;
  std::vector<std::uint32_t> counts;  // each sub-device's compute units, unless by affinity
  affinity_domain domain = affinity_domain::numa;

  bool operator==(const partition_rule&) const = default;
};

// What one device can do with the device memory of another.
struct peer_support {
  bool access = false;
  bool atomics = false;
};

class device {
 public:
  virtual ~device() = default;
  virtual const device_info& info() const = 0;
  virtual const compile_target& target() const = 0;

  // True if `context::load_driver_binary` is much quicker than `context::load`.
  virtual bool gains_from_kept_binaries() const { return false; }

  // The driver's own handle; 0 if there is none.
  virtual std::uintptr_t native_handle() const { return 0; }

  // `rule` is within `partitions()`. A context takes the sub-devices of its devices, at any depth,
  // wherever it takes a device.
  virtual partition_support partitions() const { return {}; }
  virtual std::vector<std::unique_ptr<device>> partition(const partition_rule& /*rule*/) {
    return {};
  }

  // `peer` is another device of the platform. Access is set only if it is supported.
  virtual peer_support support_for_peer(const device& /*peer*/) const { return {}; }
  virtual void set_peer_access(device& /*peer*/, bool /*enabled*/) {}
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
  virtual std::uintptr_t native_handle() const { return 0; }
  virtual std::unique_ptr<context> create_context(std::span<device* const> devices) = 0;
};

}  // namespace spoke::backend
