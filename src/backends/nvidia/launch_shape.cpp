#include "backends/nvidia/launch_shape.hpp"

#include "support/ptx_entry.hpp"

namespace spoke::nvidia {
namespace {

// Small ranges get small blocks, so that they still spread over all the multiprocessors.
std::uint64_t threads_per_block(const extent& size, std::uint32_t compute_units) {
  constexpr std::uint64_t blocks_per_unit = 4;
  const std::uint64_t items = size[0] * size[1] * size[2];
  std::uint64_t threads = ptx_range_block_size;
  while (threads > ptx_warp_size && items < threads * blocks_per_unit * compute_units) threads /= 2;
  return threads;
}

// A tile one warp wide lets neighbouring rows share the cache. Rows of under two warps are taken
// whole, so that warps run on into the next row instead of idling.
extent range_block(const extent& size, std::uint64_t threads) {
  constexpr std::uint64_t warp = ptx_warp_size;
  const std::uint64_t rows =
      std::min<std::uint64_t>(size[2], ptx_max_block_depth) * std::min(size[1], threads);
  const std::uint64_t tile_width = std::max(warp, threads / rows / warp * warp);
  const std::uint64_t x = std::min({size[0], threads, size[0] < 2 * warp ? size[0] : tile_width});
  const std::uint64_t y = std::min(size[1], threads / x);
  const std::uint64_t z =
      std::min({size[2], threads / (x * y), std::uint64_t{ptx_max_block_depth}});
  return {x, y, z};
}

}  // namespace

launch_shape shape_of(const kernel_variant& variant, const extent& global_size,
                      const extent& local_size, std::uint32_t compute_units) {
  const extent group =
      variant.kind == launch_kind::nd_range
          ? local_size
          : range_block(global_size, threads_per_block(global_size, compute_units));
  launch_shape shape{};
  for (int axis = 0; axis < 3; ++axis) {
    shape.block[axis] = static_cast<std::uint32_t>(group[axis]);
    shape.group_count[axis] = (global_size[axis] - 1) / group[axis] + 1;
  }
  if (ptx_folds_group(variant)) shape.block = {shape.block[0], shape.block[1] * shape.block[2], 1};
  return shape;
}

}  // namespace spoke::nvidia
