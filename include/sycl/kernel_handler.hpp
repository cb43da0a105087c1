// Specialisation constants, and the object through which a kernel reads them.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sycl/abi/image.hpp>
#include <sycl/detail/launch_queries.hpp>

// The compiler replaces each call with the address of a constant that holds the launch's value.
extern "C" const void* __spoke_specialization_constant(const void* id, std::size_t size,
                                                       std::size_t alignment) noexcept;

namespace sycl {

template <typename T>
class specialization_id {
 public:
  using value_type = T;

  template <typename... Args, std::enable_if_t<std::is_constructible_v<T, Args...>, int> = 0>
  explicit constexpr specialization_id(Args&&... args) : default_(static_cast<Args&&>(args)...) {}

  specialization_id(const specialization_id&) = delete;
  specialization_id(specialization_id&&) = delete;
  specialization_id& operator=(const specialization_id&) = delete;
  specialization_id& operator=(specialization_id&&) = delete;

 private:
  T default_;  // read through the object's address
};

namespace detail {

template <auto& SpecName>
using constant_type = typename std::remove_reference_t<decltype(SpecName)>::value_type;

template <auto& SpecName>
constexpr spoke::abi::specialization_constant describe_constant() noexcept {
  return {&SpecName, sizeof(constant_type<SpecName>)};
}

// `T` need not have a default constructor.
template <typename T, typename Owner>
T read_constant(void (*get)(Owner*, spoke::abi::specialization_constant, void*), Owner* owner,
                spoke::abi::specialization_constant which) {
  alignas(T) unsigned char bytes[sizeof(T)];
  get(owner, which, bytes);
  return *__builtin_launder(reinterpret_cast<const T*>(bytes));
}

}  // namespace detail

class kernel_handler {
 public:
  explicit kernel_handler(detail::in_kernel) noexcept {}

  template <auto& SpecName>
  detail::constant_type<SpecName> get_specialization_constant() const {
    using type = detail::constant_type<SpecName>;
    return *static_cast<const type*>(
        __spoke_specialization_constant(&SpecName, sizeof(type), alignof(type)));
  }
};

}  // namespace sycl
