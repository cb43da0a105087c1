// The two forms of `parallel_for_work_item`.
//
// A group whose size the user left open has one work-item. It is launched with more, which help
// with its logical ranges unless the kernel has a `private_memory`, through which that would show.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/detail/work_group_member.hpp>
#include <sycl/h_item.hpp>

namespace sycl::detail {

template <int Dimensions>
bool lies_in(const id<Dimensions>& index, const range<Dimensions>& extent) noexcept {
  bool inside = true;
  for (int i = 0; i < Dimensions; ++i) inside &= index[i] < extent[i];
  return inside;
}

template <int Dimensions, typename Function>
void run_item(const group_place<Dimensions>& place, const id<Dimensions>& physical,
              const item<Dimensions, false>& logical, const Function& function) {
  h_item<Dimensions> work_item(
      in_kernel{},
      {in_kernel{}, place.group_id * id<Dimensions>(place.local_size) + physical,
       place.global_size},
      {in_kernel{}, physical, place.local_size}, logical);
  if constexpr (std::is_invocable_v<const Function&, h_item<Dimensions>&>)
    function(work_item);
  else
    function(static_cast<h_item<Dimensions>&&>(work_item));
}

template <int Dimensions, typename Function>
void run_physical_items(const group_place<Dimensions>& place, const Function& function) noexcept {
  in_every_item([&] {
    const auto own = query_all<id<Dimensions>, __spoke_item_id>();
    if (detail::lies_in(own, place.local_size))
      detail::run_item(place, own, {in_kernel{}, own, place.local_size}, function);
  });
}

// Visits the ids in `extent` that equal `own`, modulo `step`. Every work-item makes the same number
// of trips, so that a CPU's lanes stay together.
template <int Dimension, int Dimensions, typename Visit>
void sweep(const range<Dimensions>& extent, const range<Dimensions>& step,
           const id<Dimensions>& own, id<Dimensions> index, const Visit& visit) {
  if constexpr (Dimension == Dimensions) {
    visit(index);
  } else {
    for (std::size_t first = 0; first < extent[Dimension]; first += step[Dimension]) {
      index[Dimension] = first + own[Dimension];
      if (index[Dimension] < extent[Dimension])
        detail::sweep<Dimension + 1>(extent, step, own, index, visit);
    }
  }
}

template <int Dimensions, typename Function>
void run_logical_items(const group_place<Dimensions>& place, const range<Dimensions>& extent,
                       const Function& function) noexcept {
  in_every_item([&] {
    const auto own = query_all<id<Dimensions>, __spoke_item_id>();
    const range<Dimensions> workers = __spoke_has_item_twins()
                                          ? place.local_size
                                          : query_all<range<Dimensions>, __spoke_local_size>();
    if (!detail::lies_in(own, workers)) return;
    const id<Dimensions> physical = detail::lies_in(own, place.local_size) ? own : id<Dimensions>();
    detail::sweep<0>(extent, workers, own, own, [&](const id<Dimensions>& index) {
      detail::run_item(place, physical, {in_kernel{}, index, extent}, function);
    });
  });
}

}  // namespace sycl::detail
