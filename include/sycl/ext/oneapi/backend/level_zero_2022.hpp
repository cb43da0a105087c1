// The spellings that DPC++ had in 2022, and that OpenMP's interop examples still use.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include <sycl/ext/oneapi/backend/level_zero.hpp>

namespace sycl {
namespace detail {

[[deprecated("use sycl::make_platform")]]
inline platform make_platform(std::uintptr_t native, backend which) {
  return internals::make<platform>(abi::adopt_platform({id_of(which), native}));
}

[[deprecated("use sycl::make_device")]]
inline device make_device(std::uintptr_t native, backend which) {
  return internals::make<device>(abi::adopt_device({id_of(which), native}));
}

inline abi::foreign ze_foreign(std::uintptr_t native, bool keep = true) noexcept {
  return {id_of(backend::level_zero), native, !keep};
}

inline device ze_device(const platform& owner, std::uintptr_t native) {
  const auto made = internals::make<device>(abi::adopt_device(ze_foreign(native)));
  if (made.get_platform() != owner)
    throw exception(errc::invalid, "the ze_device_handle_t is not one of this platform's devices.");
  return made;
}

inline context ze_context(const std::vector<device>& members, std::uintptr_t native, bool keep) {
  return internals::make<context>(
      handle(abi::adopt_context(ze_foreign(native, keep), states_of<abi::device>(members), {})));
}

inline queue ze_command_queue(const context& owner, abi::device* target, std::uintptr_t native,
                              bool keep) {
  return internals::make<queue>(
      handle(abi::adopt_queue(ze_foreign(native, keep), internals::state(owner), target, {}, {})));
}

inline event ze_event(const context& owner, std::uintptr_t native, bool keep) {
  return internals::make<event>(abi::adopt_events(
      id_of(backend::level_zero), list_of(ze_foreign(native, keep)), internals::state(owner)));
}

template <typename T, typename Wanted>
using if_same = std::enable_if_t<std::is_same_v<T, Wanted>, T>;

}  // namespace detail

namespace ext::oneapi::level_zero {

#define SPOKE_USE(name) [[deprecated("use sycl::" #name "<backend::ext_oneapi_level_zero>")]]

SPOKE_USE(make_platform) inline platform make_platform(std::uintptr_t native) {
  return sycl::make_platform<backend::level_zero>(reinterpret_cast<ze_driver_handle_t>(native));
}
SPOKE_USE(make_device) inline device make_device(const platform& owner, std::uintptr_t native) {
  return sycl::detail::ze_device(owner, native);
}
SPOKE_USE(make_context)
inline context make_context(const std::vector<device>& members, std::uintptr_t native,
                            bool keep_ownership = true) {
  return sycl::detail::ze_context(members, native, keep_ownership);
}
SPOKE_USE(make_queue)
inline queue make_queue(const context& owner, std::uintptr_t native, bool keep_ownership = false) {
  return sycl::detail::ze_command_queue(owner, nullptr, native, keep_ownership);
}
SPOKE_USE(make_queue)
inline queue make_queue(const context& owner, const device& target, std::uintptr_t native,
                        bool keep_ownership = false) {
  return sycl::detail::ze_command_queue(owner, sycl::detail::internals::state(target), native,
                                        keep_ownership);
}
SPOKE_USE(make_event)
inline event make_event(const context& owner, std::uintptr_t native, bool keep_ownership = false) {
  return sycl::detail::ze_event(owner, native, keep_ownership);
}

template <typename T>
SPOKE_USE(make_platform)
sycl::detail::if_same<T, platform> make(ze_driver_handle_t native) {
  return sycl::make_platform<backend::level_zero>(native);
}
template <typename T>
SPOKE_USE(make_device)
sycl::detail::if_same<T, device> make(const platform& owner, ze_device_handle_t native) {
  return sycl::detail::ze_device(owner, sycl::detail::to_handle(native));
}
template <typename T>
SPOKE_USE(make_context)
sycl::detail::if_same<T, context> make(const std::vector<device>& members,
                                       ze_context_handle_t native,
                                       ownership who = ownership::keep) {
  return sycl::detail::ze_context(members, sycl::detail::to_handle(native), who == ownership::keep);
}
template <typename T>
SPOKE_USE(make_queue)
sycl::detail::if_same<T, queue> make(const context& owner, ze_command_queue_handle_t native,
                                     ownership who = ownership::transfer) {
  return sycl::detail::ze_command_queue(owner, nullptr, sycl::detail::to_handle(native),
                                        who == ownership::keep);
}
template <typename T>
SPOKE_USE(make_event)
sycl::detail::if_same<T, event> make(const context& owner, ze_event_handle_t native,
                                     ownership who = ownership::transfer) {
  return sycl::detail::ze_event(owner, sycl::detail::to_handle(native), who == ownership::keep);
}

#undef SPOKE_USE

}  // namespace ext::oneapi::level_zero
}  // namespace sycl
