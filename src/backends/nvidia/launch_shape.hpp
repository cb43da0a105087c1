// Maps a launch onto CUDA's blocks and grids.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "support/compile_request.hpp"

namespace spoke::nvidia {

using native_extent = std::array<std::uint32_t, 3>;

inline constexpr extent max_grid = {(1ULL << 31) - 1, 65535, 65535};

struct launch_shape {
  native_extent block;
  extent group_count;  // may be past `max_grid`
};

launch_shape shape_of(const kernel_variant& variant, const extent& global_size,
                      const extent& local_size, std::uint32_t compute_units);

// Calls `launch(first_group, grid)` for pieces that cover the groups once, each within `limit`.
// All but the last piece on an axis hold enough blocks to make the extra launches cheap.
template <typename Launch>
void for_each_grid(const extent& group_count, Launch launch, const extent& limit = max_grid) {
  extent first{};
  const auto length = [&](int axis) {
    return static_cast<std::uint32_t>(std::min(limit[axis], group_count[axis] - first[axis]));
  };
  for (first[2] = 0; first[2] < group_count[2]; first[2] += length(2))
    for (first[1] = 0; first[1] < group_count[1]; first[1] += length(1))
      for (first[0] = 0; first[0] < group_count[0]; first[0] += length(0))
        launch(first, native_extent{length(0), length(1), length(2)});
}

}  // namespace spoke::nvidia
