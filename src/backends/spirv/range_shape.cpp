#include "backends/spirv/range_shape.hpp"

#include <algorithm>
#include <bit>

namespace spoke::spirv {
namespace {

std::uint64_t round_up(std::uint64_t size, std::uint64_t step) {
  return (size + step - 1) / step * step;
}

// Small ranges get small groups, so that they still spread over all the compute units.
std::uint64_t items_per_group(std::uint64_t items, const backend::device_info& device) {
  const std::uint64_t share = items / device.compute_units;
  if (share >= 1024) return 256;
  if (device.type != backend::device_type::cpu) return 64;
  return share >= 16 ? 16 : 1;
}

}  // namespace

work_sizes let_driver_choose_groups(const extent& size) {
  extent global = size;
  if (global[0] >= 1024) global[0] = round_up(global[0], global[0] >= 65536 ? 1024 : 32);
  return {global, std::nullopt};
}

work_sizes choose_groups(const extent& size, const backend::device_info& device,
                         std::uint64_t limit) {
  std::uint64_t left =
      std::bit_floor(std::min(items_per_group(size[0] * size[1] * size[2], device), limit));
  extent global{};
  extent local{};
  for (int axis = 0; axis < 3; ++axis) {
    local[axis] =
        std::min({left, std::bit_ceil(size[axis]), std::bit_floor(device.max_local_size[axis])});
    global[axis] = round_up(size[axis], local[axis]);
    left /= local[axis];
  }
  return {global, local};
}

work_sizes sizes_of(const backend::launch& work, const kernel_variant& variant,
                    const kernel_properties& properties, const backend::device_info& device,
                    std::uint64_t limit) {
  const extent& global = work.global_size;
  const extent& local = work.local_size;
  if (variant.kind == launch_kind::single_task) return {{1, 1, 1}, extent{1, 1, 1}};
  if (variant.kind == launch_kind::range) return choose_groups(global, device, limit);
  if (properties.flat_groups == 0) return {global, local};
  const std::uint64_t items = local[0] * local[1] * local[2];
  return {{global[0] / local[0] * items, global[1] / local[1], global[2] / local[2]},
          extent{items, 1, 1}};
}

}  // namespace spoke::spirv
