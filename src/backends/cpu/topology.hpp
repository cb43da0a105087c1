// Which CPUs share memory and caches, and how a device's CPUs divide among its sub-devices.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "backend/device.hpp"

namespace spoke::cpu {

struct cpu_place {
  // By affinity_domain: equal for CPUs that share it, and the same for all if it is unknown.
  std::array<std::uint32_t, 5> domains{};
  std::uint32_t number = 0;

  auto operator<=>(const cpu_place&) const = default;
};

// Sorted, so that neighbours share the most. `root` holds sys.
std::vector<cpu_place> read_topology(std::span<const std::uint32_t> cpus,
                                     const std::filesystem::path& root = "/");

// A quota or a setting can make the threads fewer or more than the CPUs.
struct cpu_share {
  std::vector<cpu_place> cpus;
  std::uint32_t threads = 0;
};

backend::partition_support partitions_of(const cpu_share& whole);
std::vector<cpu_share> divide(const cpu_share& whole, const backend::partition_rule& rule);

}  // namespace spoke::cpu
