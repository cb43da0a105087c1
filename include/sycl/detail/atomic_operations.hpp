// Atomic operations on objects of 4 or 8 bytes, in kernels and on the host.
#pragma once

#include <type_traits>

#include <sycl/bit_cast.hpp>
#include <sycl/detail/builtin_operation.hpp>
#include <sycl/memory_model.hpp>

namespace sycl::detail {

template <typename T>
T load_atomically(const T* object, memory_order order, memory_scope scope) {
  if (!__spoke_on_device()) {
    T value;
    __atomic_load(object, &value, __ATOMIC_SEQ_CST);
    return value;
  }
  if constexpr (sizeof(T) == 4)
    return sycl::bit_cast<T>(__spoke_atomic_load_i32(object, to_abi(order), to_abi(scope)));
  else
    return sycl::bit_cast<T>(__spoke_atomic_load_i64(object, to_abi(order), to_abi(scope)));
}

template <typename T>
void store_atomically(T* object, T value, memory_order order, memory_scope scope) {
  const auto bits = sycl::bit_cast<word_for<T>>(value);
  if (!__spoke_on_device())
    __atomic_store(object, &value, __ATOMIC_SEQ_CST);
  else if constexpr (sizeof(T) == 4)
    __spoke_atomic_store_i32(object, bits, to_abi(order), to_abi(scope));
  else
    __spoke_atomic_store_i64(object, bits, to_abi(order), to_abi(scope));
}

// Compares bits, so a NaN matches itself.
template <typename T>
bool compare_exchange(T* object, T& expected, T desired, memory_order success, memory_order failure,
                      memory_scope scope) {
  if (!__spoke_on_device())
    return __atomic_compare_exchange(object, &expected, &desired, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST);
  const auto wanted = sycl::bit_cast<word_for<T>>(expected);
  const auto replacement = sycl::bit_cast<word_for<T>>(desired);
  word_for<T> found;
  if constexpr (sizeof(T) == 4)
    found = __spoke_atomic_compare_exchange_i32(object, wanted, replacement, to_abi(success),
                                                to_abi(failure), to_abi(scope));
  else
    found = __spoke_atomic_compare_exchange_i64(object, wanted, replacement, to_abi(success),
                                                to_abi(failure), to_abi(scope));
  if (found != wanted) expected = sycl::bit_cast<T>(found);
  return found == wanted;
}

// Replaces the object with `change` of it, and returns what it held.
template <typename T, typename Change>
T change_atomically(T* object, Change change, memory_order order, memory_scope scope) {
  T found = load_atomically(object, memory_order::relaxed, scope);
  while (!compare_exchange(object, found, change(found), order, memory_order::relaxed, scope)) {
  }
  return found;
}

template <spoke::abi::operation Operation, typename T>
T update_on_device(void* object, T value, memory_order order, memory_scope scope) {
  if constexpr (std::is_same_v<T, float>)
    return __spoke_atomic_update_f32(object, value, Operation, to_abi(order), to_abi(scope));
  else if constexpr (std::is_same_v<T, double>)
    return __spoke_atomic_update_f64(object, value, Operation, to_abi(order), to_abi(scope));
  else if constexpr (sizeof(T) == 4)
    return __spoke_atomic_update_i32(object, value, Operation, to_abi(order), to_abi(scope));
  else
    return __spoke_atomic_update_i64(object, value, Operation, to_abi(order), to_abi(scope));
}

// `Operation` is a function object that atomics have built in.
template <typename Operation, typename T>
T update_atomically(T* object, T operand, memory_order order, memory_scope scope) {
  constexpr known_operation known = operation_on<Operation, T>;
  if (__spoke_on_device())
    return update_on_device<builtin_operation<T>(known)>(object, operand, order, scope);
  if constexpr (known == known_operation::plus && std::is_integral_v<T>)
    return __atomic_fetch_add(object, operand, __ATOMIC_SEQ_CST);  // wraps around
  else
    return change_atomically(
        object, [operand](T found) -> T { return Operation()(found, operand); }, order, scope);
}

template <typename T>
T exchange_atomically(T* object, T value, memory_order order, memory_scope scope) {
  if (__spoke_on_device())
    return sycl::bit_cast<T>(update_on_device<spoke::abi::operation::exchange>(
        object, sycl::bit_cast<word_for<T>>(value), order, scope));
  T found;
  __atomic_exchange(object, &value, &found, __ATOMIC_SEQ_CST);
  return found;
}

}  // namespace sycl::detail
