// Memory orders, scopes and fences.
#pragma once

#include <sycl/abi/builtins.hpp>

namespace sycl {

// The values are those of the built-ins' enumerations.
enum class memory_order : int { relaxed, acquire, release, acq_rel, seq_cst };
enum class memory_scope : int { work_item, sub_group, work_group, device, system };

inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;

inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

namespace detail {

constexpr spoke::abi::order to_abi(memory_order order) noexcept {
  return static_cast<spoke::abi::order>(order);
}
constexpr spoke::abi::scope to_abi(memory_scope scope) noexcept {
  return static_cast<spoke::abi::scope>(scope);
}

}  // namespace detail

inline void atomic_fence(memory_order order, memory_scope scope) {
  if (order == memory_order::relaxed) return;
  if (__spoke_on_device())
    __spoke_fence(detail::to_abi(order), detail::to_abi(scope));
  else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

}  // namespace sycl
