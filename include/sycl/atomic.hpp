// SYCL 1.2.1's atomics.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

// Calls `macro` with each operation that takes one operand.
#define SPOKE_FOR_ATOMIC_UPDATES(macro)                                              \
  macro(exchange) macro(fetch_add) macro(fetch_sub) macro(fetch_and) macro(fetch_or) \
      macro(fetch_xor) macro(fetch_min) macro(fetch_max)

template <typename T, access::address_space AddressSpace = access::address_space::global_space>
class atomic {
 public:
  template <typename PointerT, access::decorated Decoration>
  atomic(multi_ptr<PointerT, AddressSpace, Decoration> pointer)
      : object_(reinterpret_cast<T*>(pointer.get())) {
    static_assert(sizeof(PointerT) == sizeof(T));
  }

  void store(T operand, memory_order order = memory_order::relaxed) const {
    reference().store(operand, order);
  }
  T load(memory_order order = memory_order::relaxed) const { return reference().load(order); }
  bool compare_exchange_strong(T& expected, T desired, memory_order success = memory_order::relaxed,
                               memory_order failure = memory_order::relaxed) const {
    return reference().compare_exchange_strong(expected, desired, success, failure);
  }

#define SPOKE_ATOMIC_MEMBER(name)                                       \
  T name(T operand, memory_order order = memory_order::relaxed) const { \
    return reference().name(operand, order);                            \
  }
  SPOKE_FOR_ATOMIC_UPDATES(SPOKE_ATOMIC_MEMBER)
#undef SPOKE_ATOMIC_MEMBER

 private:
  auto reference() const {
    return atomic_ref<T, memory_order::relaxed, memory_scope::device, AddressSpace>(*object_);
  }

  T* object_;
};

template <typename T, access::address_space Space>
T atomic_load(atomic<T, Space> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <typename T, access::address_space Space>
bool atomic_compare_exchange_strong(atomic<T, Space> object, T& expected,
                                    detail::not_deduced<T> desired,
                                    memory_order success = memory_order::relaxed,
                                    memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

#define SPOKE_ATOMIC_FUNCTION(name)                                           \
  template <typename T, access::address_space Space>                          \
  auto atomic_##name(atomic<T, Space> object, detail::not_deduced<T> operand, \
                     memory_order order = memory_order::relaxed) {            \
    return object.name(operand, order);                                       \
  }
SPOKE_ATOMIC_FUNCTION(store)
SPOKE_FOR_ATOMIC_UPDATES(SPOKE_ATOMIC_FUNCTION)
#undef SPOKE_ATOMIC_FUNCTION
#undef SPOKE_FOR_ATOMIC_UPDATES

}  // namespace sycl
