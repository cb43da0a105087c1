#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <sycl/abi/devices.hpp>
#include <sycl/platform.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

class context : public detail::shared_object<context> {
 public:
  explicit context(const property_list& properties = {}) : context(device(), properties) {}
  explicit context(const async_handler& on_errors, const property_list& properties = {})
      : context(device(), on_errors, properties) {}
  explicit context(const device& member, const property_list& properties = {})
      : context(member, async_handler(), properties) {}
  explicit context(const device& member, const async_handler& on_errors,
                   const property_list& properties = {})
      : context(std::vector<device>{member}, on_errors, properties) {}
  explicit context(const platform& owner, const property_list& properties = {})
      : context(owner, async_handler(), properties) {}
  explicit context(const platform& owner, const async_handler& on_errors,
                   const property_list& properties = {})
      : context(owner.get_devices(), on_errors, properties) {}
  explicit context(const std::vector<device>& members, const property_list& properties = {})
      : context(members, async_handler(), properties) {}
  explicit context(const std::vector<device>& members, const async_handler& on_errors,
                   const property_list& properties = {})
      : shared_object(create(members, on_errors, properties)) {}

  backend get_backend() const noexcept { return get_platform().get_backend(); }
  bool is_host() const { return false; }

  platform get_platform() const {
    return detail::internals::make<platform>(
        detail::abi::platform_of(*detail::abi::devices_of_context(state()).begin()));
  }

  std::vector<device> get_devices() const {
    std::vector<device> members;
    detail::append_devices(members, detail::abi::devices_of_context(state()));
    return members;
  }

  template <typename Param>
  typename Param::return_type get_info() const {
    return Param::get(*this);
  }

  template <typename Param>
  typename Param::return_type get_backend_info() const {
    return detail::get_backend_info<Param>(*this);
  }

 private:
  friend detail::internals;
  explicit context(detail::handle state) noexcept : shared_object(std::move(state)) {}

  static detail::handle create(const std::vector<device>& members, const async_handler& on_errors,
                               const property_list& properties) {
    std::vector<detail::abi::device*> states;
    states.reserve(members.size());
    for (const device& member : members) states.push_back(detail::internals::state(member));
    return detail::handle(detail::abi::create_context({states.data(), states.size()},
                                                      detail::to_callback(on_errors),
                                                      detail::values_of(properties)));
  }
};

namespace detail {

inline context borrow_context(abi::object* state) {
  return internals::make<context>(handle::share(state));
}

// What every device of a context has.
template <typename Enum, fact Fact>
struct common_set_info {
  using return_type = std::vector<Enum>;
  static return_type get(const context& owner) {
    std::uint64_t bits = ~std::uint64_t{0};
    for (abi::device* member : abi::devices_of_context(internals::state(owner)))
      bits &= abi::device_number(member, Fact);
    return members_of<Enum>(bits);
  }
};

using common_orders_info = common_set_info<memory_order, fact::memory_orders>;

}  // namespace detail

namespace info::context {

struct platform {
  using return_type = sycl::platform;
  static return_type get(const sycl::context& owner) { return owner.get_platform(); }
};
struct devices {
  using return_type = std::vector<sycl::device>;
  static return_type get(const sycl::context& owner) { return owner.get_devices(); }
};
struct atomic_memory_order_capabilities : detail::common_orders_info {};
struct atomic_fence_order_capabilities : detail::common_orders_info {};
struct atomic_memory_scope_capabilities
    : detail::common_set_info<memory_scope, detail::fact::atomic_scopes> {};
struct atomic_fence_scope_capabilities
    : detail::common_set_info<memory_scope, detail::fact::memory_scopes> {};

}  // namespace info::context

inline context platform::khr_get_default_context() const {
  return detail::internals::make<context>(detail::handle(detail::abi::default_context(state_)));
}

inline context platform::ext_oneapi_get_default_context() const {
  return khr_get_default_context();
}

inline exception::exception(const context& where, std::error_code code, const char* what)
    : code_(code),
      message_(what),
      context_(detail::handle::share(detail::internals::state(where))) {}
inline exception::exception(const context& where, std::error_code code, const std::string& what)
    : exception(where, code, what.c_str()) {}
inline exception::exception(const context& where, std::error_code code)
    : exception(where, code, code.message()) {}
inline exception::exception(const context& where, int value, const std::error_category& category,
                            const std::string& what)
    : exception(where, std::error_code(value, category), what) {}
inline exception::exception(const context& where, int value, const std::error_category& category,
                            const char* what)
    : exception(where, std::error_code(value, category), what) {}
inline exception::exception(const context& where, int value, const std::error_category& category)
    : exception(where, std::error_code(value, category)) {}

inline context exception::get_context() const {
  if (!has_context())
    throw exception(errc::invalid, "this exception has no context. Check with has_context first.");
  return detail::borrow_context(context_.get());
}

}  // namespace sycl

template <>
struct std::hash<sycl::context> : sycl::detail::hash_by_state<sycl::context> {};
