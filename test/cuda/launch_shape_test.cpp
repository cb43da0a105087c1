#include "backends/nvidia/launch_shape.hpp"

#include <random>

#include <gtest/gtest.h>

#include "support/ptx_entry.hpp"

namespace spoke::nvidia {
namespace {

constexpr std::uint32_t compute_units = 132;

launch_shape shape_of_range(const extent& size) {
  return shape_of({.kind = launch_kind::range, .dimensions = 3}, size, {1, 1, 1}, compute_units);
}

TEST(launch_shape, a_range_gets_blocks_that_suit_its_rows) {
  struct row {
    const char* name;
    extent size;
    native_extent block;
  };
  constexpr row rows[] = {
      {"one item", {1, 1, 1}, {1, 1, 1}},
      {"a long line", {1 << 24, 1, 1}, {256, 1, 1}},
      {"a short line spreads out", {4096, 1, 1}, {32, 1, 1}},
      {"a plane", {4096, 4096, 1}, {32, 8, 1}},
      {"two long rows", {1 << 20, 2, 1}, {128, 2, 1}},
      {"short rows", {3, 1 << 20, 1}, {3, 85, 1}},
      {"rows just past a warp", {33, 1 << 20, 1}, {33, 7, 1}},
      {"a needle", {1, 1, 1 << 20}, {1, 1, 64}},
  };
  for (const row& each : rows) EXPECT_EQ(shape_of_range(each.size).block, each.block) << each.name;
}

TEST(launch_shape, blocks_are_legal_and_just_cover_any_range) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 10000; ++trial) {
    extent size{};
    for (std::uint64_t& length : size) length = 1 + random() % (1ULL << random() % 20);
    const auto [block, count] = shape_of_range(size);
    ASSERT_LE(block[0] * block[1] * block[2], ptx_range_block_size);
    ASSERT_LE(block[2], ptx_max_block_depth);
    for (int axis = 0; axis < 3; ++axis) {
      ASSERT_GE(block[axis] * count[axis], size[axis]);
      ASSERT_LT(block[axis] * (count[axis] - 1), size[axis]);
    }
  }
}

TEST(launch_shape, a_deep_group_is_folded_into_y) {
  kernel_variant variant{.kind = launch_kind::nd_range, .dimensions = 3, .local_size = {2, 3, 64}};
  EXPECT_EQ(shape_of(variant, {4, 3, 64}, {2, 3, 64}, 1).block, (native_extent{2, 3, 64}));
  variant.local_size[2] = 65;
  const launch_shape folded = shape_of(variant, {4, 3, 650}, {2, 3, 65}, 1);
  EXPECT_EQ(folded.block, (native_extent{2, 195, 1}));
  EXPECT_EQ(folded.group_count, (extent{2, 1, 10}));
}

TEST(launch_shape, a_grid_past_the_limits_runs_in_pieces_that_cover_it) {
  const extent count = {max_grid[0] + 5, 2 * max_grid[1], max_grid[2] + 1};
  std::uint64_t groups = 0;
  int pieces = 0;
  for_each_grid(count, [&](const extent& first, const native_extent& grid) {
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_EQ(first[axis] % max_grid[axis], 0U);
      EXPECT_EQ(grid[axis], std::min(max_grid[axis], count[axis] - first[axis]));
    }
    groups += std::uint64_t{grid[0]} * grid[1] * grid[2];
    ++pieces;
  });
  EXPECT_EQ(pieces, 8);
  EXPECT_EQ(groups, count[0] * count[1] * count[2]);
}

}  // namespace
}  // namespace spoke::nvidia
