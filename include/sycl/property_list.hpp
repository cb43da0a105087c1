// Properties, and the list that carries them to a constructor.
#pragma once

#include <cstdint>
#include <type_traits>

#include <sycl/detail/handle.hpp>
#include <sycl/exception.hpp>

namespace sycl {
namespace detail {

struct any_property {};

// The base of every property. One that holds a value hides `store` and `load`.
template <abi::property Id>
struct property_base : any_property {
  static constexpr abi::property id = Id;

  void store(abi::properties&) const noexcept {}

  template <typename Property>
  static Property load(const abi::properties&) {
    return {};
  }
};

template <typename Property>
Property get_property(const abi::properties& values) {
  if (!values.has(Property::id))
    throw exception(errc::invalid,
                    "get_property asked for a property that the object was not made with. Check "
                    "with has_property first.");
  return Property::template load<Property>(values);
}

}  // namespace detail

template <typename Property>
struct is_property : std::is_base_of<detail::any_property, Property> {};
template <typename Property>
inline constexpr bool is_property_v = is_property<Property>::value;

template <typename Property, typename SyclObject>
struct is_property_of : std::false_type {};
template <typename Property, typename SyclObject>
inline constexpr bool is_property_of_v = is_property_of<Property, SyclObject>::value;

class property_list {
 public:
  property_list() = default;

  template <typename... Properties, std::enable_if_t<(is_property_v<Properties> && ...), int> = 0>
  property_list(Properties... properties) {
    ((values_.present |= std::uint64_t{1} << static_cast<std::uint32_t>(Properties::id)), ...);
    (properties.store(values_), ...);
    context_ = detail::handle::share(values_.context);
  }

  template <typename Property>
  bool has_property() const noexcept {
    return values_.has(Property::id);
  }

  template <typename Property>
  Property get_property() const {
    return detail::get_property<Property>(values_);
  }

 private:
  friend detail::internals;
  const detail::abi::properties* state() const noexcept { return &values_; }

  detail::abi::properties values_;
  detail::handle context_;  // keeps values_.context
};

namespace detail {

inline const abi::properties& values_of(const property_list& list) noexcept {
  return *internals::state(list);
}

// For the classes that take a property list, but to which no property applies.
struct without_properties {
  template <typename Property>
  bool has_property() const noexcept {
    return false;
  }

  template <typename Property>
  Property get_property() const {
    return detail::get_property<Property>({});
  }
};

// The members that contexts, queues and buffers share.
template <typename Derived>
class shared_object {
 public:
  template <typename Property>
  bool has_property() const noexcept {
    return abi::properties_of(state()).has(Property::id);
  }

  template <typename Property>
  Property get_property() const {
    return detail::get_property<Property>(abi::properties_of(state()));
  }

  friend bool operator==(const Derived& a, const Derived& b) { return a.state() == b.state(); }
  friend bool operator!=(const Derived& a, const Derived& b) { return a.state() != b.state(); }

 protected:
  friend internals;
  explicit shared_object(handle state) noexcept : state_(std::move(state)) {}
  abi::object* state() const noexcept { return state_.get(); }

 private:
  handle state_;
};

}  // namespace detail
}  // namespace sycl
