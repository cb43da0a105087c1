// Mixed into a `device` whose driver says more than `device_info` holds.
#pragma once

#include <cstdint>

namespace spoke::backend {

class hardware_queries {
 public:
  virtual std::uint64_t free_memory_bytes() = 0;
  virtual std::uint32_t memory_clock_mhz() const = 0;
  virtual std::uint32_t memory_bus_bits() const = 0;

  // The domain, the bus and the device, from bits 16, 8 and 0 up.
  virtual std::uint32_t pci_address() const = 0;

 protected:
  ~hardware_queries() = default;
};

}  // namespace spoke::backend
