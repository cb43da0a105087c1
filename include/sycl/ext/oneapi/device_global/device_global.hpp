// sycl_ext_oneapi_device_global: a variable of which each context keeps a copy on each device. The
// host's object holds the first value of those copies.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <sycl/abi/image.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::ext::oneapi::experimental {

// These properties are promises, which Spoke has no need of.
enum class host_access_enum { read, write, read_write, none };

struct device_image_scope_key : sycl::detail::compile_time_key {
  using value_t = property_value<device_image_scope_key>;
};
struct device_constant_key : sycl::detail::compile_time_key {
  using value_t = property_value<device_constant_key>;
};
struct host_access_key : sycl::detail::compile_time_key {
  template <host_access_enum Access>
  using value_t = property_value<host_access_key, std::integral_constant<host_access_enum, Access>>;
};

inline constexpr device_image_scope_key::value_t device_image_scope{};
inline constexpr device_constant_key::value_t device_constant{};
template <host_access_enum Access>
inline constexpr host_access_key::value_t<Access> host_access{};
inline constexpr auto host_access_read = host_access<host_access_enum::read>;
inline constexpr auto host_access_write = host_access<host_access_enum::write>;
inline constexpr auto host_access_read_write = host_access<host_access_enum::read_write>;
inline constexpr auto host_access_none = host_access<host_access_enum::none>;

template <typename T, typename Properties = empty_properties_t>
class device_global {
  static_assert(std::is_trivially_destructible_v<T>,
                "a device_global needs a type that is trivial to destroy");
  static_assert(alignof(T) <= ::spoke::abi::builtin_memory_alignment,
                "a device_global is aligned to 128 bytes at most");

  template <access::decorated IsDecorated, typename U>
  using pointer_to = multi_ptr<U, access::address_space::global_space, IsDecorated>;

 public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global() : value_{} {}
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
  template <typename First, typename... Rest,
            sycl::detail::only_if<!std::is_same_v<First, device_global>> = 0>
  constexpr explicit device_global(const First& first, const Rest&... rest)
      : value_{converted(first), converted(rest)...} {}
#pragma GCC diagnostic pop
  device_global(const device_global&) = default;
  device_global& operator=(const device_global&) = delete;

  T& get() { return const_cast<T&>(std::as_const(*this).get()); }
  const T& get() const {
    if (!__spoke_on_device()) __spoke_called_on_host("device_global::get");
    return value_;
  }
  operator T&() { return get(); }
  operator const T&() const { return get(); }

  template <typename U = T, sycl::detail::only_if<!std::is_array_v<U>> = 0>
  device_global& operator=(const sycl::detail::not_deduced<U>& value) {
    get() = value;
    return *this;
  }

  // Any index is taken as it is, or the language's own subscript would be as good a match.
  template <typename Index, typename U = T>
  auto operator[](const Index& index) -> decltype(std::declval<U&>()[index]) {
    return get()[index];
  }
  template <typename Index, typename U = T>
  auto operator[](const Index& index) const -> decltype(std::declval<const U&>()[index]) {
    return get()[index];
  }

  T& operator->() { return get(); }
  const T& operator->() const { return get(); }

  template <access::decorated IsDecorated>
  pointer_to<IsDecorated, T> get_multi_ptr() {
    return pointer_to<IsDecorated, T>(__builtin_addressof(get()));
  }
  template <access::decorated IsDecorated>
  pointer_to<IsDecorated, const T> get_multi_ptr() const {
    return pointer_to<IsDecorated, const T>(__builtin_addressof(get()));
  }

  template <typename Key>
  static constexpr bool has_property() {
    return Properties::template has_property<Key>();
  }
  template <typename Key>
  static constexpr auto get_property() {
    return Properties::template get_property<Key>();
  }

 private:
  // A literal that would fit is no longer a constant here, and braces would refuse to narrow it.
  template <typename Argument>
  static constexpr auto converted(const Argument& argument) {
    using scalar = std::remove_all_extents_t<T>;
    return static_cast<std::conditional_t<std::is_arithmetic_v<scalar>, scalar, Argument>>(
        argument);
  }

  T value_;
  [[maybe_unused]] ::spoke::abi::device_variable_mark mark_{};
};

}  // namespace sycl::ext::oneapi::experimental
