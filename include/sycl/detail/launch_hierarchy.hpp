// Launches a hierarchical kernel, as an nd_range kernel whose outer scope the compiler runs once
// for each group.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/detail/kernel_entry.hpp>
#include <sycl/detail/launch_shape.hpp>
#include <sycl/group.hpp>

namespace sycl::detail {

template <int Dimensions, typename Kernel>
struct work_group_body {
  Kernel kernel;
  void operator()() const {
    __spoke_group_scope();
    call_kernel(kernel, group<Dimensions>(launched_place<Dimensions>()));
  }
};

// For a launch that gives no group size. work_item_loops.hpp says what the helpers do.
template <int Dimensions, typename Kernel>
struct helped_work_group_body {
  Kernel kernel;
  bool has_helpers;
  void operator()() const {
    __spoke_group_scope();
    group_place<Dimensions> place = launched_place<Dimensions>();
    if (has_helpers) {
      place.local_size = range<Dimensions>() + 1;
      place.global_size = place.group_count;
    }
    call_kernel(kernel, group<Dimensions>(place));
  }
};

template <int Dimensions>
spoke::abi::launch shape_of_groups(const range<Dimensions>& count, const range<Dimensions>& size) {
  range<Dimensions> global;
  for (int i = 0; i < Dimensions; ++i)  // the runtime refuses the largest size
    if (__builtin_mul_overflow(count[i], size[i], &global[i])) global[i] = SIZE_MAX;
  return shape_of(nd_range<Dimensions>(global, size));
}

// One vector's worth on a CPU, and a few warps on a GPU.
inline std::size_t helpers_on_axis(const spoke::abi::device_geometry& device, int dimensions,
                                   int axis) {
  constexpr std::size_t on_gpus[3][3] = {{128}, {16, 8}, {16, 4, 2}};
  if (!device.runs_group_on_one_thread && device.max_group_size >= 128)
    return on_gpus[dimensions - 1][axis];
  return axis == 0 && device.max_group_size >= 16 ? 16 : 1;
}

template <typename Name = unnamed_kernel, typename Sink, int Dimensions, typename Kernel>
void launch_work_groups(Sink&& sink, const range<Dimensions>& count, const range<Dimensions>& size,
                        const Kernel& kernel) {
  using body = work_group_body<Dimensions, Kernel>;
  sink.launch(kernel_of<Name, Kernel, body, Dimensions>(), shape_of_groups(count, size),
              body{kernel});
}

template <typename Name = unnamed_kernel, typename Sink, int Dimensions, typename Kernel>
void launch_work_groups(Sink&& sink, const range<Dimensions>& count, const Kernel& kernel) {
  using body = helped_work_group_body<Dimensions, Kernel>;
  const spoke::abi::kernel& entry = kernel_of<Name, Kernel, body, Dimensions>();
  const bool has_helpers = entry.required_local_size[0] == 0;
  range<Dimensions> size;
  for (int axis = 0; axis < Dimensions; ++axis)
    size[Dimensions - 1 - axis] = has_helpers ? helpers_on_axis(sink.geometry(), Dimensions, axis)
                                              : entry.required_local_size[axis];
  sink.launch(entry, shape_of_groups(count, size), body{kernel, has_helpers});
}

}  // namespace sycl::detail
