// One Level Zero device or sub-device that Spoke can use.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "backend/device.hpp"
#include "backends/level_zero/driver.hpp"

namespace spoke::level_zero {

struct driver_info {
  explicit driver_info(ze_driver_handle_t driver);

  ze_driver_handle_t handle;
  std::uint32_t api = 0;  // as `api_version` makes it
  std::string version;
  bool has_float_atomics = false;
  bool has_relaxed_limits = false;
};

// What the backend needs of a device besides its `device_info`.
struct device_facts {
  std::uint32_t compute_ordinal = 0;  // the group of queues that runs kernels
  std::size_t max_pattern_bytes = 1;
  extent max_group_count{};
  std::uint64_t plain_allocation_bytes = 0;  // larger ones need relaxed limits
  bool reaches_all_shared_memory = false;    // that of other devices too
  double nanoseconds_per_tick = 1;
  std::uint64_t tick_mask = UINT64_MAX;
};

class device final : public backend::device {
 public:
  // Throws `unavailable` to say what the device lacks.
  device(const driver_info& driver, ze_device_handle_t handle, const device* parent = nullptr);

  const backend::device_info& info() const override { return info_; }
  const compile_target& target() const override { return target_; }
  bool gains_from_kept_binaries() const override { return true; }
  std::uintptr_t native_handle() const override { return to_number(handle_); }

  backend::partition_support partitions() const override;
  std::vector<std::unique_ptr<backend::device>> partition(const backend::partition_rule&) override;

  backend::peer_support support_for_peer(const backend::device& peer) const override;
  void set_peer_access(backend::device& peer, bool enabled) override;

  const driver_info& driver() const { return driver_; }
  ze_device_handle_t handle() const { return handle_; }
  const device_facts& facts() const { return facts_; }

  // This device, or the nearest of its sub-devices that the runtime has; null for a stranger.
  device* find(ze_device_handle_t wanted);

  // Whether its commands may use the device memory of `owner`.
  bool reaches(const device& owner) const;

 private:
  void describe_hardware();
  void describe_memory();
  void describe_queues();
  void describe_kernels();
  bool is_within(const device& other) const;

  const driver_info& driver_;
  ze_device_handle_t handle_;
  const device* parent_;
  std::vector<ze_device_handle_t> parts_;
  backend::device_info info_;
  compile_target target_;
  device_facts facts_;

  mutable std::mutex mutex_;  // for what follows
  std::vector<device*> known_parts_;
  std::vector<const device*> peers_;
};

inline device& as_device(backend::device& general) { return static_cast<device&>(general); }

}  // namespace spoke::level_zero
