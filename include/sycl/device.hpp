#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include <sycl/abi/devices.hpp>
#include <sycl/abi/interop.hpp>
#include <sycl/backend.hpp>
#include <sycl/ext/oneapi/experimental/source_language.hpp>
#include <sycl/info.hpp>

namespace sycl {
namespace detail {

template <typename Selector>
struct is_selector : std::is_invocable_r<int, const Selector&, const device&> {};

template <typename Selector>
using if_selector = std::enable_if_t<is_selector<Selector>::value, int>;

}  // namespace detail

namespace ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
namespace experimental {
enum class architecture : std::uint64_t;
}
}  // namespace ext::oneapi

inline int default_selector_v(const device& candidate);

class device {
 public:
  device() : device(default_selector_v) {}

  template <typename Selector, detail::if_selector<Selector> = 0>
  explicit device(const Selector& selector) {
    const Selector* const address = &selector;  // an object, even if the selector is a function
    state_ = detail::abi::select_device(
        [](const void* function, detail::abi::device* candidate) -> int {
          return (**static_cast<const Selector* const*>(function))(device(candidate));
        },
        static_cast<const void*>(&address));
  }

  backend get_backend() const noexcept {
    return static_cast<backend>(detail::abi::backend_of(detail::abi::platform_of(state_)));
  }

  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool is_host() const { return false; }
  bool has(aspect which) const { return detail::has_aspect(state_, which); }
  bool has_extension(const std::string& name) const { return detail::has_extension(state_, name); }

  template <typename Param>
  typename Param::return_type get_info() const {
    return detail::internals::make<typename Param::return_type>(Param::get(state_));
  }

  template <typename Param>
  typename Param::return_type get_backend_info() const {
    return detail::get_backend_info<Param>(*this);
  }

  template <info::partition_property Property,
            detail::only_if<Property == info::partition_property::partition_equally> = 0>
  std::vector<device> create_sub_devices(std::size_t count) const {
    return all_of(detail::abi::partition_equally(state_, count));
  }
  template <info::partition_property Property,
            detail::only_if<Property == info::partition_property::partition_by_counts> = 0>
  std::vector<device> create_sub_devices(const std::vector<std::size_t>& counts) const {
    return all_of(detail::abi::partition_by_counts(state_, {counts.data(), counts.size()}));
  }
  template <info::partition_property Property,
            detail::only_if<Property == info::partition_property::partition_by_affinity_domain> = 0>
  std::vector<device> create_sub_devices(info::partition_affinity_domain domain) const {
    return all_of(detail::abi::partition_by_affinity(state_, static_cast<std::uint32_t>(domain)));
  }

  bool ext_oneapi_can_access_peer(
      const device& peer,
      ext::oneapi::peer_access what = ext::oneapi::peer_access::access_supported) const {
    return detail::abi::can_access_peer(state_, peer.state_,
                                        what == ext::oneapi::peer_access::atomics_supported);
  }
  void ext_oneapi_enable_peer_access(const device& peer) const {
    detail::abi::set_peer_access(state_, peer.state_, true);
  }
  void ext_oneapi_disable_peer_access(const device& peer) const {
    detail::abi::set_peer_access(state_, peer.state_, false);
  }

  bool ext_oneapi_can_build(ext::oneapi::experimental::source_language language) const {
    return detail::abi::can_build(state_, static_cast<detail::abi::source_language>(language));
  }
  bool ext_oneapi_can_compile(ext::oneapi::experimental::source_language language) const {
    return ext_oneapi_can_build(language);
  }
  bool ext_oneapi_supports_cl_c_version(
      const ext::oneapi::experimental::cl_version& version) const {
    return detail::abi::has_opencl_c_version(state_, detail::pack_version(version));
  }
  bool ext_oneapi_supports_cl_c_feature(const std::string& name) const {
    return detail::abi::has_opencl_c_feature(state_, detail::text_of(name));
  }
  bool ext_oneapi_supports_cl_extension(
      const std::string& name, ext::oneapi::experimental::cl_version* version = nullptr) const {
    const auto found = detail::abi::opencl_c_extension_version(state_, detail::text_of(name));
    if (found != 0 && version != nullptr) *version = detail::unpack_version(found);
    return found != 0;
  }
  std::string ext_oneapi_cl_profile() const {
    return ext_oneapi_can_build(ext::oneapi::experimental::source_language::opencl) ? "FULL_PROFILE"
                                                                                    : "";
  }

  // Defined in ext/oneapi/experimental/device_architecture.hpp.
  inline bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture which) const;

  // Both are defined in platform.hpp.
  inline platform get_platform() const;
  static inline std::vector<device> get_devices(info::device_type type = info::device_type::all);

  friend bool operator==(const device& a, const device& b) { return a.state_ == b.state_; }
  friend bool operator!=(const device& a, const device& b) { return a.state_ != b.state_; }

 private:
  friend detail::internals;
  explicit device(detail::abi::device* state) noexcept : state_(state) {}
  detail::abi::device* state() const noexcept { return state_; }

  static std::vector<device> all_of(detail::abi::list<detail::abi::device*> states) {
    std::vector<device> devices;
    devices.reserve(states.count);
    for (detail::abi::device* state : states) devices.push_back(device(state));
    return devices;
  }

  detail::abi::device* state_;
};

inline int default_selector_v(const device& candidate) {
  return candidate.get_info<detail::number_info<int, detail::fact::preference>>();
}

}  // namespace sycl

template <>
struct std::hash<sycl::device> : sycl::detail::hash_by_state<sycl::device> {};
