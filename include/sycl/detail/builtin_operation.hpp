// Maps function objects to the operations that collectives and atomics have built in.
#pragma once

#include <type_traits>

#include <sycl/abi/builtins.hpp>
#include <sycl/functional.hpp>

namespace sycl::detail {

template <typename Operation, typename T>
inline constexpr bool is_built_in =
    has_identity<element_of<T>>(operation_on<Operation, T>) && sizeof(element_of<T>) <= 8;

template <typename Scalar>
constexpr spoke::abi::operation builtin_operation(known_operation known) {
  using spoke::abi::operation;
  switch (known) {
    case known_operation::plus:
      return operation::add;
    case known_operation::multiplies:
      return operation::multiply;
    case known_operation::minimum:
      return std::is_unsigned_v<Scalar> ? operation::unsigned_min : operation::min;
    case known_operation::maximum:
      return std::is_unsigned_v<Scalar> ? operation::unsigned_max : operation::max;
    case known_operation::bit_and:
    case known_operation::logical_and:
      return operation::bit_and;
    case known_operation::bit_xor:
      return operation::bit_xor;
    default:
      return operation::bit_or;
  }
}

}  // namespace sycl::detail
