// One NVIDIA GPU.
#pragma once

#include <mutex>

#include "backend/device.hpp"
#include "backend/hardware.hpp"
#include "backends/cuda/driver.hpp"
#include "backends/nvidia/gpu.hpp"

namespace spoke::cuda {

class device final : public backend::device, public backend::hardware_queries {
 public:
  // Throws if Spoke cannot use this GPU.
  device(int ordinal, nvidia::driver_version version, const nvidia::math_library& math);

  const backend::device_info& info() const override { return info_; }
  const compile_target& target() const override { return target_; }

  std::uintptr_t native_handle() const override { return handle_; }

  // It is set between the primary contexts.
  backend::peer_support support_for_peer(const backend::device& peer) const override;
  void set_peer_access(backend::device& peer, bool enabled) override;

  std::uint64_t free_memory_bytes() override;
  std::uint32_t memory_clock_mhz() const override;
  std::uint32_t memory_bus_bits() const override;
  std::uint32_t pci_address() const override;

  device_handle handle() const { return handle_; }

  // Retained on first use and never released: its last release would reset it, and making it again
  // is slow.
  context_handle primary_context();

  // As CUDA's runtime API does, gives a thread that has no context the primary one, if that is in
  // use.
  void offer_primary_context();

 private:
  std::uint32_t attribute(device_attribute which) const;

  device_handle handle_ = 0;
  backend::device_info info_;
  compile_target target_;
  std::mutex mutex_;
  context_handle primary_context_ = nullptr;
};

}  // namespace spoke::cuda
