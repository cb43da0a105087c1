// Shares a reduction's work among a bounded number of groups.
//
// The work is cut into tiles, each of which gives every member of a group one index. A CPU's group
// takes a run of consecutive tiles; a GPU's groups take turns, so that they move through memory
// together. Every member of a group makes the same number of trips.
#pragma once

#include <cstddef>

#include <sycl/abi/builtins.hpp>
#include <sycl/abi/launch.hpp>
#include <sycl/functional.hpp>
#include <sycl/id.hpp>

namespace sycl::detail {

constexpr std::size_t divide_up(std::size_t count, std::size_t divisor) {
  return count / divisor + (count % divisor != 0);
}

inline std::size_t reduction_group_size(const spoke::abi::device_geometry& device,
                                        const spoke::abi::kernel& kernel) {
  if (kernel.required_local_size[0] != 0) return kernel.required_local_size[0];
  if (!device.runs_group_on_one_thread) return smaller<std::size_t>(512, device.max_group_size);
  return kernel.required_sub_group_size != 0 ? kernel.required_sub_group_size : 16;
}

// No more groups than keep the device busy.
inline std::size_t reduction_group_limit(const spoke::abi::device_geometry& device,
                                         std::size_t tiles, std::size_t group_size) {
  const std::size_t units = device.compute_units;
  if (device.runs_group_on_one_thread) {
    // Runs are kept short so that a floating-point sum stays accurate.
    constexpr std::size_t longest_run = 2048, most_groups = 4096;
    return larger(4 * units, smaller(tiles / longest_run, most_groups));
  }
  constexpr std::size_t resident_items = 2048, resident_groups = 32, shortest_run = 16;
  const std::size_t wave = units * smaller(divide_up(resident_items, group_size), resident_groups);
  // Three waves also come out even where registers leave room for a quarter fewer groups.
  return tiles >= 3 * wave * shortest_run ? 3 * wave : wave;
}

class tile_schedule {
 public:
  tile_schedule(const spoke::abi::device_geometry& device, std::size_t tiles, std::size_t groups)
      : trips_(tiles / groups),
        longer_groups_(tiles % groups),
        step_(device.runs_group_on_one_thread ? 1 : groups) {}

  std::size_t step() const { return step_; }
  std::size_t trips() const { return trips_ + (__spoke_group_id(0) < longer_groups_); }
  std::size_t first() const {
    const std::size_t group = __spoke_group_id(0);
    return step_ == 1 ? group * trips_ + smaller(group, longer_groups_) : group;
  }

 private:
  std::size_t trips_;
  std::size_t longer_groups_;
  std::size_t step_;
};

// Adds two positions in `extent` without dividing.
template <int Dimensions>
void advance(id<Dimensions>& index, const id<Dimensions>& step, const range<Dimensions>& extent) {
  bool carry = false;
  for (int i = Dimensions - 1; i >= 0; --i) {
    index[i] += step[i] + carry;
    carry = i > 0 && index[i] >= extent[i];
    if (carry) index[i] -= extent[i];
  }
}

// Visits every index of a range once.
template <int Dimensions>
class range_walk {
 public:
  static std::size_t count_tiles(const spoke::abi::device_geometry& device,
                                 const range<Dimensions>& extent, std::size_t group_size) {
    if (Dimensions == 1) return extent[0] / group_size;
    if (!goes_by_rows(device, extent)) return divide_up(extent.size(), group_size);
    return extent.size() / row_length(extent) * divide_up(row_length(extent), group_size);
  }

  range_walk(const spoke::abi::device_geometry& device, const range<Dimensions>& extent,
             std::size_t group_size, std::size_t groups)
      : schedule_(device, count_tiles(device, extent, group_size), groups),
        extent_(extent),
        by_rows_(goes_by_rows(device, extent)) {
    if (extent.size() != 0) step_ = index_at(schedule_.step() * group_size, extent);
  }

  const range<Dimensions>& extent() const { return extent_; }

  template <typename Visit>
  void operator()(const Visit& visit) const {
    if constexpr (Dimensions == 1)
      walk_line(visit);
    else if (schedule_.trips() != 0)
      by_rows_ ? walk_rows(visit) : walk_across_rows(visit);
  }

 private:
  static std::size_t row_length(const range<Dimensions>& extent) { return extent[Dimensions - 1]; }

  // A CPU's vectors need consecutive indices more than they need every lane.
  static bool goes_by_rows(const spoke::abi::device_geometry& device,
                           const range<Dimensions>& extent) {
    return device.runs_group_on_one_thread && row_length(extent) >= 8;
  }

  static std::size_t own_index(std::size_t tile) {
    return tile * __spoke_local_size(0) + __spoke_local_id(0);
  }

  // Only whole tiles are scheduled, and the last group takes what is left.
  template <typename Visit>
  void walk_line(const Visit& visit) const {
    const std::size_t first = schedule_.first(), trips = schedule_.trips();
    for (std::size_t trip = 0; trip < trips; ++trip)
      visit(id<1>(own_index(first + trip * schedule_.step())));
    const std::size_t rest = own_index(extent_[0] / __spoke_local_size(0));
    if (__spoke_group_id(0) + 1 == __spoke_group_count(0) && rest < extent_[0]) visit(id<1>(rest));
  }

  // Each row starts a new tile.
  template <typename Visit>
  void walk_rows(const Visit& visit) const {
    constexpr int last = Dimensions - 1;
    const std::size_t whole_tiles = extent_[last] / __spoke_local_size(0);
    range<Dimensions> tiles = extent_;
    tiles[last] = divide_up(extent_[last], __spoke_local_size(0));

    id<Dimensions> start = index_at(schedule_.first(), tiles);
    for (std::size_t left = schedule_.trips(); left != 0;) {
      const std::size_t end = smaller(tiles[last], start[last] + left);
      id<Dimensions> index = start;
      for (std::size_t tile = start[last]; tile < smaller(end, whole_tiles); ++tile) {
        index[last] = own_index(tile);
        visit(index);
      }
      index[last] = own_index(whole_tiles);
      if (end > whole_tiles && index[last] < extent_[last]) visit(index);

      id<Dimensions> done;
      done[last] = end - start[last];
      left -= done[last];
      detail::advance(start, done, tiles);
    }
  }

  template <typename Visit>
  void walk_across_rows(const Visit& visit) const {
    id<Dimensions> index = index_at(own_index(schedule_.first()), extent_);
    for (std::size_t left = schedule_.trips(); left != 0; --left) {
      if (index[0] < extent_[0]) visit(index);
      detail::advance(index, step_, extent_);
    }
  }

  tile_schedule schedule_;
  range<Dimensions> extent_;
  id<Dimensions> step_;
  bool by_rows_;
};

}  // namespace sycl::detail
