// Wraps a user's kernel in a body that runs one work-item, and gives both to a sink, which has:
//
//   spoke::abi::device_geometry geometry();
//   std::size_t reserve_local_memory(std::size_t bytes, std::size_t alignment);  // the offset
//   template <typename Body> void launch(const spoke::abi::kernel&, spoke::abi::launch, const
//   Body&);
#pragma once

#include <sycl/detail/kernel_entry.hpp>
#include <sycl/detail/launch_reduction.hpp>
#include <sycl/detail/launch_shape.hpp>
#include <sycl/item.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::detail {

template <typename Kernel>
struct single_task_body {
  Kernel kernel;
  void operator()() const { detail::call_kernel(kernel); }
};

template <int Dimensions, typename Kernel>
struct range_body {
  Kernel kernel;
  void operator()() const {
    call_kernel(kernel, item_for<Dimensions, Kernel>(
                            in_kernel{}, query_all<id<Dimensions>, __spoke_global_id>(),
                            query_all<range<Dimensions>, __spoke_global_size>()));
  }
};

template <int Dimensions, typename Kernel>
struct offset_range_body {
  Kernel kernel;
  id<Dimensions> offset;
  void operator()() const {
    call_kernel(kernel, item<Dimensions>(
                            in_kernel{}, query_all<id<Dimensions>, __spoke_global_id>() + offset,
                            query_all<range<Dimensions>, __spoke_global_size>(), offset));
  }
};

template <int Dimensions, typename Kernel>
struct nd_range_body {
  Kernel kernel;
  id<Dimensions> offset;
  void operator()() const { call_kernel(kernel, launched_nd_item(offset)); }
};

template <typename Name = unnamed_kernel, typename Sink, typename Kernel>
void launch_single_task(Sink&& sink, const Kernel& kernel) {
  using body = single_task_body<Kernel>;
  sink.launch(kernel_of<Name, Kernel, body, 1, launch_kind::single_task>(), spoke::abi::launch{},
              body{kernel});
}

template <typename Name = unnamed_kernel, typename Sink, int Dimensions, typename Kernel>
void launch_range(Sink&& sink, const range<Dimensions>& extent, const Kernel& kernel) {
  using body = range_body<Dimensions, Kernel>;
  sink.launch(kernel_of<Name, Kernel, body, Dimensions, launch_kind::range>(), shape_of(extent),
              body{kernel});
}

template <typename Name = unnamed_kernel, typename Sink, int Dimensions, typename Kernel>
void launch_range_with_offset(Sink&& sink, const range<Dimensions>& extent,
                              const id<Dimensions>& offset, const Kernel& kernel) {
  using body = offset_range_body<Dimensions, Kernel>;
  sink.launch(kernel_of<Name, Kernel, body, Dimensions, launch_kind::range>(), shape_of(extent),
              body{kernel, offset});
}

template <typename Name = unnamed_kernel, typename Sink, int Dimensions, typename Kernel>
void launch_nd_range(Sink&& sink, const nd_range<Dimensions>& space, const Kernel& kernel) {
  using body = nd_range_body<Dimensions, Kernel>;
  sink.launch(kernel_of<Name, Kernel, body, Dimensions>(), shape_of(space),
              body{kernel, space.get_offset()});
}

}  // namespace sycl::detail
