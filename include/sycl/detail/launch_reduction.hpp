// Runs a kernel with reductions as one nd_range launch of a bounded number of groups. Each
// work-item calls the kernel many times before any values are combined.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

#include <sycl/detail/kernel_entry.hpp>
#include <sycl/detail/launch_shape.hpp>
#include <sycl/detail/reduction_accumulators.hpp>
#include <sycl/detail/reduction_layout.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/reducer.hpp>

namespace sycl::detail {

template <int Dimensions>
struct range_work {
  range_walk<Dimensions> walk;

  template <typename Kernel, typename... Reducers>
  void run(const Kernel& kernel, Reducers&&... reducers) const {
    walk([&](const id<Dimensions>& index) {
      call_kernel(kernel,
                  item_for<Dimensions, Kernel, Reducers...>(in_kernel{}, index, walk.extent()),
                  reducers...);
    });
  }
};

// A tile is one of the user's work-groups.
template <int Dimensions>
struct nd_range_work {
  tile_schedule schedule;
  range<Dimensions> group_count;
  id<Dimensions> step;
  id<Dimensions> offset;

  template <typename Kernel, typename... Reducers>
  void run(const Kernel& kernel, Reducers&&... reducers) const {
    if (schedule.trips() == 0) return;
    const id<Dimensions> known_offset = detail::offset_of_launch(offset);
    detail::remember<group_count_slot>(group_count);
    id<Dimensions> group_id = index_at(schedule.first(), group_count);
    for (std::size_t left = schedule.trips(); left != 0; --left) {
      detail::remember<group_id_slot>(group_id);
      call_kernel(kernel, detail::nd_item_in_group(group_id, group_count, known_offset),
                  reducers...);
      detail::advance(group_id, step, group_count);
      __spoke_barrier(spoke::abi::scope::work_group);  // the next one reuses local memory
    }
  }
};

// True in every member of the last group to call it, which then sees what all the others wrote.
inline bool is_last_group_to_finish() {
  auto* const finished = static_cast<std::uint32_t*>(__spoke_scratch_memory());
  std::uint32_t is_last = 0;
  __spoke_barrier(spoke::abi::scope::work_group);
  if (member_index() == 0) {
    is_last = __spoke_atomic_update_i32(finished, 1, spoke::abi::operation::add,
                                        spoke::abi::order::acq_rel, spoke::abi::scope::device) +
                  1 ==
              __spoke_group_count(0);
    if (is_last != 0) *finished = 0;
  }
  return __spoke_broadcast_i32(spoke::abi::scope::work_group, is_last, 0) != 0;
}

template <std::size_t Position, typename Variable>
struct variable_at {
  Variable variable;
};

template <typename Work, typename Kernel, typename... Positions>
struct reduction_body : Positions... {
  Work work;
  Kernel kernel;

  void operator()() const {
    run(accumulator_for<decltype(Positions::variable)>(Positions::variable, {})...);
  }

  template <typename... Accumulators>
  void run(Accumulators&&... accumulators) const {
    work.run(kernel, reducer<typename Accumulators::variable::value_type,
                             typename Accumulators::variable::operation_type,
                             Accumulators::variable::dimensions, Accumulators>(accumulators)...);
    (accumulators.publish_totals(), ...);
    if (__spoke_group_count(0) > 1 && is_last_group_to_finish()) (accumulators.finish(), ...);
  }
};

// Long spans get fewer groups, as the last of them reads every group's copy.
template <typename... Variables>
std::size_t count_groups(const spoke::abi::device_geometry& device, std::size_t wanted) {
  constexpr std::size_t quick_bytes = std::size_t{256} << 10, most_bytes = std::size_t{64} << 20;
  constexpr std::size_t bytes =
      larger<std::size_t>(1, (accumulator_for<Variables>::scratch_bytes_per_group + ...));
  const std::size_t limit = smaller(
      larger(quick_bytes / bytes, std::size_t{2} * device.compute_units), most_bytes / bytes);
  return larger<std::size_t>(1, smaller(wanted, limit));
}

template <typename Sink, typename Variable>
Variable with_memory(Variable variable, Sink& sink, std::size_t groups, spoke::abi::launch& shape) {
  using accumulator = accumulator_for<Variable>;
  constexpr std::size_t alignment = spoke::abi::builtin_memory_alignment;
  if (accumulator::local_bytes != 0)
    variable.local_offset = sink.reserve_local_memory(
        accumulator::local_bytes, larger<std::size_t>(8, alignof(typename Variable::partial)));
  if constexpr (std::is_pointer_v<decltype(variable.target)>) {
    for (const void*& result : shape.results) {
      if (result != nullptr) continue;
      result = variable.target;
      break;
    }
  }
  variable.scratch_offset = larger(shape.scratch_bytes, spoke::abi::zeroed_scratch_bytes);
  shape.scratch_bytes =
      variable.scratch_offset +
      divide_up(groups * accumulator::scratch_bytes_per_group, alignment) * alignment;
  return variable;
}

template <typename Name, std::size_t... I, typename Sink, int Dimensions, typename Kernel,
          typename... Variables>
void launch_reductions(std::index_sequence<I...>, Sink& sink, const range<Dimensions>& extent,
                       const Kernel& kernel, const Variables&... variables) {
  using body = reduction_body<range_work<Dimensions>, Kernel, variable_at<I, Variables>...>;
  const spoke::abi::kernel& entry = kernel_of<Name, Kernel, body, 1>();
  const spoke::abi::device_geometry device = sink.geometry();

  const std::size_t size = reduction_group_size(device, entry);
  const std::size_t tiles = range_walk<Dimensions>::count_tiles(device, extent, size);
  // One call of the kernel may be a lot of work, so even short ranges are spread out.
  const std::size_t useful = device.runs_group_on_one_thread ? tiles / 4 : tiles;
  const std::size_t groups = count_groups<Variables...>(
      device, smaller(useful, reduction_group_limit(device, tiles, size)));

  spoke::abi::launch shape = shape_of(nd_range<1>(groups * size, size));
  const body closure{{detail::with_memory(variables, sink, groups, shape)}...,
                     {{device, extent, size, groups}},
                     kernel};
  sink.launch(entry, shape, closure);
}

template <typename Name, std::size_t... I, typename Sink, int Dimensions, typename Kernel,
          typename... Variables>
void launch_reductions(std::index_sequence<I...>, Sink& sink, const nd_range<Dimensions>& space,
                       const Kernel& kernel, const Variables&... variables) {
  using body = reduction_body<nd_range_work<Dimensions>, Kernel, variable_at<I, Variables>...>;
  const spoke::abi::device_geometry device = sink.geometry();

  const range<Dimensions> group_count = space.get_group_range();
  const bool is_empty = space.get_global_range().size() == 0;
  range<Dimensions> local = space.get_local_range();
  const std::size_t tiles = group_count.size();
  const std::size_t groups = count_groups<Variables...>(
      device, tiles == 0 ? 1 : smaller(tiles, reduction_group_limit(device, tiles, local.size())));

  // An nd_range that its groups do not divide goes to the runtime as it is, to be refused there.
  spoke::abi::launch shape = shape_of(space);
  if (is_empty || group_count * local == space.get_global_range()) {
    for (int i = 0; i < Dimensions; ++i) local[i] = larger<std::size_t>(local[i], 1);
    shape = shape_of(nd_range<Dimensions>(local, local, space.get_offset()));
    shape.global_size[0] *= groups;
  }

  const tile_schedule schedule(device, tiles, groups);
  const id<Dimensions> step =
      tiles == 0 ? id<Dimensions>() : index_at(schedule.step(), group_count);
  const body closure{{detail::with_memory(variables, sink, groups, shape)}...,
                     {schedule, group_count, step, space.get_offset()},
                     kernel};
  sink.launch(kernel_of<Name, Kernel, body, Dimensions>(), shape, closure);
}

// The kernel comes last among `arguments`.
template <typename Name, std::size_t... I, typename Sink, typename Space, typename Arguments>
void unpack_reductions(std::index_sequence<I...> positions, Sink& sink, const Space& space,
                       const Arguments& arguments) {
  detail::launch_reductions<Name>(positions, sink, space, std::get<sizeof...(I)>(arguments),
                                  std::get<I>(arguments)...);
}

template <typename Name = unnamed_kernel, typename Sink, int Dimensions, typename... Arguments,
          only_if<(sizeof...(Arguments) > 1)> = 0>
void launch_range(Sink&& sink, const range<Dimensions>& extent, const Arguments&... arguments) {
  detail::unpack_reductions<Name>(std::make_index_sequence<sizeof...(Arguments) - 1>(), sink,
                                  extent, std::tie(arguments...));
}

template <typename Name = unnamed_kernel, typename Sink, int Dimensions, typename... Arguments,
          only_if<(sizeof...(Arguments) > 1)> = 0>
void launch_nd_range(Sink&& sink, const nd_range<Dimensions>& space,
                     const Arguments&... arguments) {
  detail::unpack_reductions<Name>(std::make_index_sequence<sizeof...(Arguments) - 1>(), sink, space,
                                  std::tie(arguments...));
}

}  // namespace sycl::detail
