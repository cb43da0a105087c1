#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>

#include <sycl/access.hpp>
#include <sycl/detail/reduction_accumulators.hpp>
#include <sycl/exception.hpp>
#include <sycl/functional.hpp>
#include <sycl/property_list.hpp>
#include <sycl/reducer.hpp>
#include <sycl/span.hpp>

namespace sycl {

namespace property::reduction {
struct initialize_to_identity
    : detail::property_base<spoke::abi::property::initialize_to_identity> {};
}  // namespace property::reduction

namespace detail {

template <typename T, int Dimensions = 0, std::size_t Count = 1, typename Target,
          typename Operation>
auto make_reduction(const Target& target, const T& identity, const Operation& operation,
                    const property_list& properties) {
  static_assert(Count != dynamic_extent, "a reduction needs a span whose extent is in its type");
  return reduction_variable<T, Operation, Target, true, Dimensions, Count>{
      target, operation, identity,
      properties.has_property<property::reduction::initialize_to_identity>()};
}

template <typename T, int Dimensions = 0, std::size_t Count = 1, typename Target,
          typename Operation>
auto make_reduction(const Target& target, const Operation& operation,
                    const property_list& properties) {
  static_assert(Count != dynamic_extent, "a reduction needs a span whose extent is in its type");
  if constexpr (has_known_identity_v<Operation, T>) {
    return detail::make_reduction<T, Dimensions, Count>(target, known_identity_v<Operation, T>,
                                                        operation, properties);
  } else {
    if (properties.has_property<property::reduction::initialize_to_identity>())
      throw exception(
          errc::invalid,
          "initialize_to_identity was given to a reduction whose operation has no known "
          "identity. Pass the identity to sycl::reduction.");
    return reduction_variable<T, Operation, Target, false, Dimensions, Count>{target, operation,
                                                                              std::nullopt, false};
  }
}

template <typename Buffer>
auto access_only_element(Buffer& variable, handler& commands) {
  if (variable.size() != 1)
    throw exception(errc::invalid,
                    "a reduction was given a buffer of " + std::to_string(variable.size()) +
                        " elements, but needs exactly 1. Reduce into a buffer of its own, or into "
                        "a span of USM.");
  return variable.template get_access<access_mode::read_write>(commands);
}

}  // namespace detail

template <typename T, typename BinaryOperation>
auto reduction(T* variable, BinaryOperation combiner, const property_list& properties = {}) {
  return detail::make_reduction<T>(variable, combiner, properties);
}

template <typename T, typename BinaryOperation,
          detail::only_if<!std::is_convertible_v<BinaryOperation, property_list>> = 0>
auto reduction(T* variable, const detail::not_deduced<T>& identity, BinaryOperation combiner,
               const property_list& properties = {}) {
  return detail::make_reduction<T>(variable, identity, combiner, properties);
}

template <typename T, std::size_t Extent, typename BinaryOperation>
auto reduction(span<T, Extent> variables, BinaryOperation combiner,
               const property_list& properties = {}) {
  return detail::make_reduction<T, 1, Extent>(variables.data(), combiner, properties);
}

template <typename T, std::size_t Extent, typename BinaryOperation,
          detail::only_if<!std::is_convertible_v<BinaryOperation, property_list>> = 0>
auto reduction(span<T, Extent> variables, const detail::not_deduced<T>& identity,
               BinaryOperation combiner, const property_list& properties = {}) {
  return detail::make_reduction<T, 1, Extent>(variables.data(), identity, combiner, properties);
}

template <typename T, int Dimensions, typename Allocator, typename BinaryOperation>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler& commands,
               BinaryOperation combiner, const property_list& properties = {}) {
  return detail::make_reduction<T>(detail::access_only_element(variable, commands), combiner,
                                   properties);
}

template <typename T, int Dimensions, typename Allocator, typename BinaryOperation,
          detail::only_if<!std::is_convertible_v<BinaryOperation, property_list>> = 0>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler& commands,
               const detail::not_deduced<T>& identity, BinaryOperation combiner,
               const property_list& properties = {}) {
  return detail::make_reduction<T>(detail::access_only_element(variable, commands), identity,
                                   combiner, properties);
}

}  // namespace sycl
