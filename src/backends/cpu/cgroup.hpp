// The limits that control groups, version 1 or 2, put on this process.
#pragma once

#include <cstdint>
#include <filesystem>

namespace spoke::cpu {

struct cgroup_limits {
  std::uint64_t cpus = UINT64_MAX;  // the quota, rounded up
  std::uint64_t memory_bytes = UINT64_MAX;
};

// The tightest among the process's groups and their visible ancestors. `root` holds proc and sys.
cgroup_limits read_cgroup_limits(const std::filesystem::path& root = "/");

}  // namespace spoke::cpu
