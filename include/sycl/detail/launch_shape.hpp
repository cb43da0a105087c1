// Describes SYCL's index spaces to the runtime, and hands a kernel its item.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/abi/launch.hpp>
#include <sycl/item.hpp>
#include <sycl/kernel_handler.hpp>
#include <sycl/nd_range.hpp>

namespace sycl::detail {

template <int Dimensions>
void store_by_axis(const range<Dimensions>& extent, std::size_t (&axes)[3]) {
  for (int axis = 0; axis < Dimensions; ++axis) axes[axis] = extent[Dimensions - 1 - axis];
}

template <int Dimensions>
spoke::abi::launch shape_of(const range<Dimensions>& extent) {
  spoke::abi::launch shape;
  shape.kind = spoke::abi::launch_kind::range;
  shape.dimensions = Dimensions;
  store_by_axis(extent, shape.global_size);
  return shape;
}

template <int Dimensions>
spoke::abi::launch shape_of(const nd_range<Dimensions>& space) {
  spoke::abi::launch shape = shape_of(space.get_global_range());
  shape.kind = space.get_offset() == id<Dimensions>() ? spoke::abi::launch_kind::nd_range
                                                      : spoke::abi::launch_kind::offset_nd_range;
  store_by_axis(space.get_local_range(), shape.local_size);
  return shape;
}

template <typename Kernel, typename Item, typename... Rest>
using takes_item = std::disjunction<std::is_invocable<const Kernel&, Item&, Rest&...>,
                                    std::is_invocable<const Kernel&, Item, Rest&...>>;

// Kernels that take `auto` get the plain `item<Dimensions>`, which their helpers tend to name.
template <int Dimensions, typename Kernel, typename... Reducers>
using item_for =
    item<Dimensions,
         std::disjunction_v<takes_item<Kernel, item<Dimensions>, Reducers...>,
                            takes_item<Kernel, item<Dimensions>, Reducers..., kernel_handler>>>;

// A kernel may take its item by any kind of reference, as `[=](auto& i)` does. It may also
// take a kernel_handler last.
template <typename Kernel, typename Item, typename... Reducers>
void call_kernel(const Kernel& kernel, Item work_item, Reducers&... reducers) {
  if constexpr (std::is_invocable_v<const Kernel&, Item&, Reducers&...>) {
    kernel(work_item, reducers...);
  } else if constexpr (takes_item<Kernel, Item, Reducers..., kernel_handler>::value) {
    kernel_handler constants{in_kernel{}};
    detail::call_kernel(kernel, work_item, reducers..., constants);
  } else {
    kernel(static_cast<Item&&>(work_item), reducers...);
  }
}

template <typename Kernel>
void call_kernel(const Kernel& kernel) {
  if constexpr (std::disjunction_v<std::is_invocable<const Kernel&>,
                                   std::negation<takes_item<Kernel, kernel_handler>>>)
    kernel();
  else
    detail::call_kernel(kernel, kernel_handler{in_kernel{}});
}

}  // namespace sycl::detail
