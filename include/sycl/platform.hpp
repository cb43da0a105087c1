#pragma once

#include <string>
#include <vector>

#include <sycl/abi/devices.hpp>
#include <sycl/device.hpp>

namespace sycl {
namespace detail {

inline void append_devices(std::vector<device>& found, abi::list<abi::device*> candidates,
                           info::device_type type = info::device_type::all) {
  for (abi::device* candidate : candidates)
    if (type == info::device_type::all || type == info::device::device_type::get(candidate))
      found.push_back(internals::make<device>(candidate));
}

}  // namespace detail

class platform {
 public:
  platform() : platform(default_selector_v) {}

  template <typename Selector, detail::if_selector<Selector> = 0>
  explicit platform(const Selector& selector) : platform(device(selector).get_platform()) {}

  backend get_backend() const noexcept {
    return static_cast<backend>(detail::abi::backend_of(state_));
  }

  std::vector<device> get_devices(info::device_type type = info::device_type::all) const {
    std::vector<device> found;
    if (type == info::device_type::automatic)
      found.emplace_back([this](const device& candidate) {
        return candidate.get_platform() == *this ? default_selector_v(candidate) : -1;
      });
    else
      detail::append_devices(found, detail::abi::devices_of_platform(state_), type);
    return found;
  }

  template <typename Param>
  typename Param::return_type get_info() const {
    return Param::get(state_);
  }

  template <typename Param>
  typename Param::return_type get_backend_info() const {
    return detail::get_backend_info<Param>(*this);
  }

  bool has(aspect which) const {
    for (detail::abi::device* member : detail::abi::devices_of_platform(state_))
      if (!detail::has_aspect(member, which)) return false;
    return true;
  }

  bool has_extension(const std::string& name) const { return detail::has_extension(state_, name); }
  bool is_host() const { return false; }

  inline context khr_get_default_context() const;  // defined in context.hpp
  inline context ext_oneapi_get_default_context() const;

  static std::vector<platform> get_platforms() {
    std::vector<platform> found;
    for (detail::abi::platform* state : detail::abi::platforms()) found.push_back(platform(state));
    return found;
  }

  friend bool operator==(const platform& a, const platform& b) { return a.state_ == b.state_; }
  friend bool operator!=(const platform& a, const platform& b) { return a.state_ != b.state_; }

 private:
  friend detail::internals;
  explicit platform(detail::abi::platform* state) noexcept : state_(state) {}
  detail::abi::platform* state() const noexcept { return state_; }

  detail::abi::platform* state_;
};

inline platform device::get_platform() const { return get_info<info::device::platform>(); }

inline std::vector<device> device::get_devices(info::device_type type) {
  std::vector<device> found;
  for (const platform& owner : platform::get_platforms())
    for (const device& member : owner.get_devices(type)) found.push_back(member);
  return found;
}

}  // namespace sycl

template <>
struct std::hash<sycl::platform> : sycl::detail::hash_by_state<sycl::platform> {};
