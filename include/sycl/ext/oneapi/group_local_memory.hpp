// sycl_ext_oneapi_local_memory: local memory that a kernel declares for itself. Each call in the
// source has its own, which is why these are always inlined.
#pragma once

#include <new>
#include <type_traits>
#include <utility>

#include <sycl/group.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::ext::oneapi {

template <typename T, typename Group>
[[gnu::always_inline]] inline local_ptr<T> group_local_memory_for_overwrite(Group g) {
  static_assert(std::is_trivially_destructible_v<T> && is_group_v<Group> &&
                    Group::fence_scope == memory_scope::work_group,
                "group-local memory needs a work-group, and a type that is trivial to destroy");
  void* memory = __spoke_group_variable(sizeof(T), alignof(T));
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (g.leader()) ::new (memory) T;
    sycl::group_barrier(g);
  }
  return static_cast<T*>(memory);
}

template <typename T, typename Group, typename... Args>
[[gnu::always_inline]] inline local_ptr<T> group_local_memory(Group g, Args&&... args) {
  static_assert(std::is_trivially_destructible_v<T> && is_group_v<Group> &&
                    Group::fence_scope == memory_scope::work_group,
                "group-local memory needs a work-group, and a type that is trivial to destroy");
  void* memory = __spoke_group_variable(sizeof(T), alignof(T));
  using element = std::remove_all_extents_t<T>;
  if constexpr (std::is_array_v<T> && sizeof...(Args) == 0) {
    constexpr std::size_t count = sizeof(T) / sizeof(element);
    for (std::size_t i = g.get_local_linear_id(); i < count; i += g.get_local_linear_range())
      ::new (static_cast<element*>(memory) + i) element{};
  } else if (g.leader()) {
    if constexpr (std::is_array_v<T> || !std::is_constructible_v<T, Args...>)
      ::new (memory) T{std::forward<Args>(args)...};
    else
      ::new (memory) T(std::forward<Args>(args)...);
  }
  sycl::group_barrier(g);
  return static_cast<T*>(memory);
}

}  // namespace sycl::ext::oneapi
