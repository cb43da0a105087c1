// The sizes with which a driver runs a launch of a SPIR-V kernel.
#pragma once

#include <optional>

#include "backend/device.hpp"
#include "backend/stream.hpp"

namespace spoke::spirv {

struct work_sizes {
  extent global;
  std::optional<extent> local;  // nothing leaves the choice to the driver
};

// Rounds the range up, so that a prime size does not force groups of one work-item.
work_sizes let_driver_choose_groups(const extent& size);

// Groups of at most `limit` work-items, in few shapes: PoCL compiles a kernel again for each.
work_sizes choose_groups(const extent& size, const backend::device_info& device,
                         std::uint64_t limit);

// For any kind of launch, as spirv_entry.hpp describes. It always has groups.
work_sizes sizes_of(const backend::launch& work, const kernel_variant& variant,
                    const kernel_properties& properties, const backend::device_info& device,
                    std::uint64_t limit);

}  // namespace spoke::spirv
