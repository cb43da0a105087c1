// Wraps a free function kernel in a body whose closure holds its arguments.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <sycl/abi/free_functions.hpp>
#include <sycl/abi/memory.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/ext/oneapi/experimental/work_group_memory.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>

namespace sycl::detail {

template <typename T>
constexpr abi::number_kind number_kind_of() {
  if (std::is_floating_point_v<T>) return abi::number_kind::floating_point;
  if (!std::is_integral_v<T>) return abi::number_kind::none;
  return std::is_signed_v<T> ? abi::number_kind::signed_integer
                             : abi::number_kind::unsigned_integer;
}

// How the closure holds a parameter of type T.
template <typename T>
struct passing {
  static_assert(!std::is_reference_v<T> && is_device_copyable_v<T>,
                "a free function kernel takes device-copyable values, pointers and "
                "work_group_memory; for an accessor, declare a pointer");
  using stored = std::remove_reference_t<T>;
  static constexpr abi::parameter described{
      "", "", abi::parameter_kind::value, number_kind_of<T>(), sizeof(T), false};
  static stored get(const stored& value) { return value; }
};

template <typename T>
struct passing<T*> {
  struct stored {
    T* address;
    const void* unused;
  };
  static_assert(sizeof(stored) == sizeof(abi::accessor_slot));
  static constexpr abi::parameter described{
      "", "", abi::parameter_kind::pointer, abi::number_kind::none, sizeof(T*), std::is_const_v<T>};
  static T* get(const stored& slot) { return slot.address; }
};

template <typename T, typename List>
struct passing<ext::oneapi::experimental::work_group_memory<T, List>> {
  using stored = std::uint64_t;
  static constexpr abi::parameter described{
      "", "", abi::parameter_kind::local_memory, abi::number_kind::none, sizeof(void*), false};
  static auto get(stored offset) {
    return internals::make<ext::oneapi::experimental::work_group_memory<T, List>>(
        in_kernel{}, static_cast<std::uint32_t>(offset));
  }
};

template <typename T>
inline constexpr std::uint32_t local_alignment_for = 1;
template <typename T, typename List>
inline constexpr std::uint32_t
    local_alignment_for<ext::oneapi::experimental::work_group_memory<T, List>> = alignof(T);

// One for each parameter, and then the closure's size.
template <typename... Parameters>
constexpr std::array<std::uint32_t, sizeof...(Parameters) + 1> offsets_of() {
  constexpr std::size_t sizes[] = {sizeof(typename passing<Parameters>::stored)..., 0};
  constexpr std::size_t alignments[] = {alignof(typename passing<Parameters>::stored)..., 1};
  std::array<std::uint32_t, sizeof...(Parameters) + 1> offsets{};
  for (std::size_t i = 0, end = 0; i < offsets.size(); ++i) {
    offsets[i] =
        static_cast<std::uint32_t>((end + alignments[i] - 1) / alignments[i] * alignments[i]);
    end = offsets[i] + sizes[i];
  }
  return offsets;
}

template <typename Indices, typename... Parameters>
struct free_function_closure;

template <std::size_t... Index, typename... Parameters>
struct free_function_closure<std::index_sequence<Index...>, Parameters...> {
  static constexpr auto offsets = offsets_of<Parameters...>();
  template <std::size_t I>
  static constexpr std::uint32_t offset = offsets[I];

  static constexpr std::array<abi::placed_parameter, sizeof...(Index)> table{
      {{passing<Parameters>::described, offset<Index>, local_alignment_for<Parameters>}...}};
  static constexpr abi::list<abi::placed_parameter> parameters{table.data(), table.size()};

  template <auto* Function>
  void call() const {
    Function(passing<Parameters>::get(
        *reinterpret_cast<const typename passing<Parameters>::stored*>(bytes + offset<Index>))...);
  }

  alignas(std::uint64_t) alignas(typename passing<Parameters>::stored...) unsigned char bytes
      [offsets.back() != 0 ? offsets.back() : 1];
};

template <typename... Parameters>
free_function_closure<std::index_sequence_for<Parameters...>, Parameters...> closure_for(
    void (*kernel_that_returns_void)(Parameters...));

template <auto* Function>
using closure_of = decltype(detail::closure_for(Function));

template <auto* Function, typename... Properties>
struct free_function_body : closure_of<Function> {
  void operator()() const {
    (attribute_for<Properties>::declare(), ...);
    this->template call<Function>();
  }
};

// The kernel's name, and the tag that stands for it. It is not const, so that no linker folds two.
template <auto* Function>
struct free_function;
template <auto* Function>
inline abi::list<abi::placed_parameter> free_function_tag = closure_of<Function>::parameters;

template <auto* Function>
abi::kernel_name name_of_function() noexcept {
  return {&free_function_tag<Function>, spelling_of<free_function<Function>>()};
}

}  // namespace sycl::detail
