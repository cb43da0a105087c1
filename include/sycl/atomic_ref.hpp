#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sycl/access.hpp>
#include <sycl/detail/atomic_operations.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {
namespace detail {

constexpr memory_order read_part(memory_order order) noexcept {
  if (order == memory_order::acq_rel) return memory_order::acquire;
  return order == memory_order::release ? memory_order::relaxed : order;
}

constexpr memory_order write_part(memory_order order) noexcept {
  if (order == memory_order::acq_rel) return memory_order::release;
  return order == memory_order::acquire ? memory_order::relaxed : order;
}

}  // namespace detail

template <typename T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) &&
                    (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref takes a 32-bit or 64-bit integer, float, double or a pointer");

 public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = detail::read_part(DefaultOrder);
  static constexpr memory_order default_write_order = detail::write_part(DefaultOrder);
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T& object) : object_(&object) {}
  atomic_ref(const atomic_ref&) noexcept = default;
  atomic_ref& operator=(const atomic_ref&) = delete;

  bool is_lock_free() const noexcept { return true; }

  void store(T operand, memory_order order = default_write_order,
             memory_scope scope = default_scope) const noexcept {
    detail::store_atomically(object_, operand, detail::write_part(order), narrowed(scope));
  }
  T load(memory_order order = default_read_order,
         memory_scope scope = default_scope) const noexcept {
    return detail::load_atomically(object_, detail::read_part(order), narrowed(scope));
  }
  T operator=(T desired) const noexcept {
    store(desired);
    return desired;
  }
  operator T() const noexcept { return load(); }

  T exchange(T operand, memory_order order = DefaultOrder,
             memory_scope scope = default_scope) const noexcept {
    return detail::exchange_atomically(object_, operand, order, narrowed(scope));
  }

#define SPOKE_COMPARE_EXCHANGE(name)                                              \
  bool name(T& expected, T desired, memory_order success, memory_order failure,   \
            memory_scope scope = default_scope) const noexcept {                  \
    return detail::compare_exchange(object_, expected, desired, success,          \
                                    detail::read_part(failure), narrowed(scope)); \
  }                                                                               \
  bool name(T& expected, T desired, memory_order order = DefaultOrder,            \
            memory_scope scope = default_scope) const noexcept {                  \
    return name(expected, desired, order, order, scope);                          \
  }
  SPOKE_COMPARE_EXCHANGE(compare_exchange_weak)
  SPOKE_COMPARE_EXCHANGE(compare_exchange_strong)
#undef SPOKE_COMPARE_EXCHANGE

  T fetch_add(difference_type operand, memory_order order = DefaultOrder,
              memory_scope scope = default_scope) const noexcept {
    if constexpr (std::is_pointer_v<T>)
      return reinterpret_cast<T>(detail::update_atomically<plus<>>(
          reinterpret_cast<std::uintptr_t*>(object_),
          static_cast<std::uintptr_t>(operand) * sizeof(**object_), order, narrowed(scope)));
    else
      return detail::update_atomically<plus<>>(object_, operand, order, narrowed(scope));
  }
  T fetch_sub(difference_type operand, memory_order order = DefaultOrder,
              memory_scope scope = default_scope) const noexcept {
    return fetch_add(negated(operand), order, scope);
  }

#define SPOKE_FETCH(name, operation)                                                            \
  T name(T operand, memory_order order = DefaultOrder, memory_scope scope = default_scope)      \
      const noexcept {                                                                          \
    static_assert(has_known_identity_v<operation<>, T>, #name " is not defined for this type"); \
    return detail::update_atomically<operation<>>(object_, operand, order, narrowed(scope));    \
  }
  SPOKE_FETCH(fetch_and, bit_and)
  SPOKE_FETCH(fetch_or, bit_or)
  SPOKE_FETCH(fetch_xor, bit_xor)
  SPOKE_FETCH(fetch_min, minimum)
  SPOKE_FETCH(fetch_max, maximum)
#undef SPOKE_FETCH

  T operator+=(difference_type operand) const noexcept {
    if constexpr (std::is_integral_v<T>)
      return static_cast<T>(static_cast<std::make_unsigned_t<T>>(fetch_add(operand)) + operand);
    else
      return fetch_add(operand) + operand;
  }
  T operator-=(difference_type operand) const noexcept { return *this += negated(operand); }
  T operator++() const noexcept { return *this += 1; }
  T operator--() const noexcept { return *this -= 1; }
  T operator++(int) const noexcept { return fetch_add(1); }
  T operator--(int) const noexcept { return fetch_sub(1); }
  T operator&=(T operand) const noexcept { return fetch_and(operand) & operand; }
  T operator|=(T operand) const noexcept { return fetch_or(operand) | operand; }
  T operator^=(T operand) const noexcept { return fetch_xor(operand) ^ operand; }

 private:
  // Only its own work-group can see local memory, and narrower scopes are cheaper.
  static constexpr memory_scope narrowed(memory_scope scope) noexcept {
    return AddressSpace == access::address_space::local_space ? memory_scope::work_group : scope;
  }

  static difference_type negated(difference_type operand) noexcept {
    if constexpr (std::is_floating_point_v<T>)
      return -operand;
    else
      return static_cast<difference_type>(-static_cast<detail::bits_of<T>>(operand));
  }

  T* object_;
};

}  // namespace sycl
