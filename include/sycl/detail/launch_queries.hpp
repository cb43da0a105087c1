// Reads the running launch's ids and sizes by SYCL dimension. The built-ins count axes from the
// other end, and need each axis to be a constant.
#pragma once

#include <cstddef>

#include <sycl/abi/builtins.hpp>
#include <sycl/abi/group_builtins.hpp>

namespace sycl::detail {

// Marks the constructors that only Spoke may call.
struct in_kernel {
  explicit in_kernel() = default;
};

using axis_query = std::size_t(int);

// `Index` is an id or a range.
template <typename Index, axis_query Query>
Index query_all() noexcept {
  if constexpr (Index::dimensions == 1)
    return Index(Query(0));
  else if constexpr (Index::dimensions == 2)
    return Index(Query(1), Query(0));
  else
    return Index(Query(2), Query(1), Query(0));
}

// Unlike `index[dimension]`, this leaves an item in registers if `dimension` is not a constant.
template <typename Index>
constexpr std::size_t component(const Index& index, int dimension) noexcept {
  if constexpr (Index::dimensions == 1)
    return index[0];
  else if constexpr (Index::dimensions == 2)
    return dimension == 0 ? index[0] : index[1];
  else
    return dimension == 0 ? index[0] : dimension == 1 ? index[1] : index[2];
}

inline std::size_t local_linear_size() noexcept {
  return __spoke_local_size(0) * __spoke_local_size(1) * __spoke_local_size(2);
}

// The first of three slots, one for each axis, in which a launch notes what the user's nd_range has
// and its own lacks: an offset, or the groups that a reduction's group stands in for.
enum place_slot : int { offset_slot = 0, group_id_slot = 3, group_count_slot = 6 };

// Where in local memory the launch has put work_group_scratch_size bytes.
inline constexpr int scratch_offset_slot = 9;

template <place_slot Slot, typename Index>
void remember(const Index& index) noexcept {
  constexpr int last = Index::dimensions - 1;
  __spoke_remember(Slot, index[last]);
  if constexpr (last >= 1) __spoke_remember(Slot + 1, index[last - 1]);
  if constexpr (last >= 2) __spoke_remember(Slot + 2, index[last - 2]);
}

// Has every work-item of the group call `function`, also from a hierarchical kernel's outer scope.
template <typename Function>
void in_every_item(const Function& function) noexcept {
  __spoke_begin_items(&function);
  function();
  __spoke_end_items(&function);
}

}  // namespace sycl::detail
