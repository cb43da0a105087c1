// Chooses the work-groups of a SPIR-V kernel that was launched over a plain range.
#pragma once

#include <optional>

#include "backend/device.hpp"

namespace spoke::opencl {

struct work_sizes {
  extent global;
  std::optional<extent> local;  // nothing leaves the choice to the driver
};

// Rounds the range up, so that a prime size does not force groups of one work-item.
work_sizes let_driver_choose_groups(const extent& size);

// Groups of at most `limit` work-items, in few shapes: PoCL compiles a kernel again for each.
work_sizes choose_groups(const extent& size, const backend::device_info& device,
                         std::uint64_t limit);

}  // namespace spoke::opencl
