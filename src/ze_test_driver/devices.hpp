// The machine that the driver shows.
#pragma once

#include <vector>

#include "ze_test_driver/objects.hpp"

namespace spoke::ze_test {

// From the SPOKE_ZE_TEST_* settings, once the driver has started.
struct machine_shape {
  std::uint32_t devices = 0;
  std::uint32_t sub_devices = 0;  // of each
  bool peers = false;
  bool fp64 = false;
  bool reorders = false;
  std::uint64_t launches_until_lost = 0;  // 0 for never
  std::uint32_t api = 0;
};
const machine_shape& machine();

// Whether the loader's tables have the slots of version 1.10, and the driver is to fill them.
bool offers_newer_api(ze_api_version_t of_loader);

// A slot that the headers may be too old to name, by its position in the table.
template <typename Function>
Function*& newer_slot(void* table, std::size_t index) {
  return static_cast<Function**>(table)[index];
}

inline constexpr std::uint32_t max_group_size = 1024;
inline constexpr std::size_t max_pattern_bytes = 128;
inline constexpr std::uint64_t memory_bytes = std::uint64_t{4} << 30U;
inline constexpr std::uint64_t max_plain_allocation_bytes = memory_bytes / 4;
std::uint32_t local_memory_bytes();

// Like a GPU's, it counts in coarse steps and has fewer than 64 bits.
std::uint64_t device_ticks();

struct driver : object {
  static constexpr const char* name = "driver";
  using handle_type = ze_driver_handle_t;
};

struct device : object {
  static constexpr const char* name = "device";
  using handle_type = ze_device_handle_t;

  const device& root() const { return whole != nullptr ? *whole : *this; }
  bool is_within(const device& other) const { return this == &other || whole == &other; }
  bool can_access(const device& owner) const { return machine().peers || &root() == &owner.root(); }

  std::uint32_t number = 0;  // among its siblings
  device* whole = nullptr;
  std::vector<std::shared_ptr<device>> parts;
  std::uint64_t allocated_bytes = 0;
};

}  // namespace spoke::ze_test
