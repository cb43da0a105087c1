#include "backends/spirv/range_shape.hpp"

#include <random>
#include <set>

#include <gtest/gtest.h>

namespace spoke::spirv {
namespace {

backend::device_info device_of(backend::device_type type) {
  backend::device_info device;
  device.type = type;
  device.compute_units = 8;
  device.max_local_size = {1000, 1000, 48};
  return device;
}

TEST(range_shape, groups_are_legal_and_just_cover_any_range) {
  std::mt19937 random(1);
  const auto any_size = [&] { return random() % (1U << random() % 20) + 1; };
  for (int trial = 0; trial < 2000; ++trial) {
    const backend::device_info device =
        device_of(trial % 2 == 0 ? backend::device_type::cpu : backend::device_type::gpu);
    const extent size = {any_size(), any_size(), any_size()};
    const std::uint64_t limit = any_size();
    const work_sizes chosen = choose_groups(size, device, limit);
    const extent local = chosen.local.value_or(extent{});
    ASSERT_LE(local[0] * local[1] * local[2], limit);
    for (int axis = 0; axis < 3; ++axis) {
      ASSERT_GE(local[axis], 1U);
      ASSERT_LE(local[axis], device.max_local_size[axis]);
      ASSERT_EQ(chosen.global[axis] % local[axis], 0U);
      ASSERT_LT(chosen.global[axis] - size[axis], local[axis]);
    }
    ASSERT_LT(let_driver_choose_groups(size).global[0] - size[0], 1U << 16U);
  }
}

TEST(range_shape, ranges_of_one_dimension_share_three_shapes_on_a_cpu) {
  const backend::device_info device = device_of(backend::device_type::cpu);
  std::set<std::optional<extent>> shapes;
  for (std::uint64_t size = 1; size < 20000; ++size)
    shapes.insert(choose_groups({size, 1, 1}, device, 4096).local);
  EXPECT_EQ(shapes.size(), 3U);
}

}  // namespace
}  // namespace spoke::spirv
