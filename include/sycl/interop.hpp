// From SYCL's objects to the drivers' handles, and back.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include <sycl/accessor.hpp>
#include <sycl/buffer.hpp>
#include <sycl/detail/native_types.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/queue.hpp>
#include <sycl/sampled_image.hpp>
#include <sycl/unsampled_image.hpp>

namespace sycl {
namespace detail {

template <typename T>
inline constexpr bool is_bundle = false;
template <bundle_state State>
inline constexpr bool is_bundle<kernel_bundle<State>> = true;

template <typename T>
constexpr auto natives_function() noexcept {
  if constexpr (std::is_same_v<T, platform>)
    return abi::natives_of_platform;
  else if constexpr (std::is_same_v<T, device>)
    return abi::natives_of_device;
  else if constexpr (std::is_same_v<T, context>)
    return abi::natives_of_context;
  else if constexpr (std::is_same_v<T, queue>)
    return abi::natives_of_queue;
  else if constexpr (std::is_same_v<T, event>)
    return abi::natives_of_event;
  else if constexpr (std::is_same_v<T, kernel>)
    return abi::natives_of_kernel;
  else if constexpr (is_bundle<T>)
    return abi::natives_of_bundle;
  else
    return abi::natives_of_buffer;
}

// Level Zero's inputs are structures. They have `to_foreign`, and what else goes with the handle.
template <backend Backend, typename Input>
abi::foreign foreign_of(const Input& input) noexcept {
  if constexpr (std::is_class_v<Input>)
    return to_foreign(input);
  else
    return {id_of(Backend), to_handle(input)};
}

template <backend Backend, typename Handle>
std::vector<abi::foreign> foreign_of(const std::vector<Handle>& inputs) {
  std::vector<abi::foreign> all;
  all.reserve(inputs.size());
  for (const Handle& each : inputs) all.push_back(foreign_of<Backend>(each));
  return all;
}

template <typename T>
abi::list<T> list_of(const std::vector<T>& all) noexcept {
  return {all.data(), all.size()};
}
inline abi::list<abi::foreign> list_of(const abi::foreign& only) noexcept { return {&only, 1}; }

template <typename Image, int Dimensions, typename... Sampler>
Image adopt_image(const abi::foreign& passed, const context& owner, const event& available,
                  Sampler... sampler) {
  const abi::adopted_image made =
      abi::adopt_image(passed, internals::state(owner), internals::state(available), Dimensions);
  range<Dimensions> extent;
  for (int i = 0; i < Dimensions; ++i) extent[i] = made.size[i];
  return internals::make<Image>(handle(made.buffer), static_cast<image_format>(made.format), extent,
                                sampler...);
}

}  // namespace detail

// The result's type is a parameter because macros can change it, and with it the function's name.
template <backend Backend, typename T, typename Result = backend_return_t<Backend, T>>
Result get_native(const T& object) {
  return detail::from_natives<Result>(
      detail::natives_function<T>()(detail::id_of(Backend), detail::internals::state(object)));
}

// In kernels.
template <backend Backend, typename T, int Dimensions, access_mode Mode, target Target,
          access::placeholder Placeholder>
T* get_native(const accessor<T, Dimensions, Mode, Target, Placeholder>& elements) {
  return const_cast<T*>(static_cast<const T*>(elements.get_pointer()));
}
template <backend Backend, typename T, int Dimensions>
T* get_native(const local_accessor<T, Dimensions>& elements) {
  return elements.template get_multi_ptr<access::decorated::no>().get();
}

template <backend Backend>
platform make_platform(const backend_input_t<Backend, platform>& native) {
  return detail::internals::make<platform>(
      detail::abi::adopt_platform(detail::foreign_of<Backend>(native)));
}

template <backend Backend>
device make_device(const backend_input_t<Backend, device>& native) {
  return detail::internals::make<device>(
      detail::abi::adopt_device(detail::foreign_of<Backend>(native)));
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context>& native,
                     const async_handler& on_errors = {}) {
  detail::abi::list<detail::abi::device*> members;
  if constexpr (Backend == backend::level_zero)
    members = detail::states_of<detail::abi::device>(native.DeviceList);
  return detail::internals::make<context>(detail::handle(detail::abi::adopt_context(
      detail::foreign_of<Backend>(native), members, detail::to_callback(on_errors))));
}

template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue>& native, const context& owner,
                 const async_handler& on_errors = {}) {
  detail::abi::device* target = nullptr;
  detail::abi::properties values;
  if constexpr (Backend == backend::level_zero) {
    target = native.target();
    values = detail::values_of(native.Properties);
  }
  return detail::internals::make<queue>(detail::handle(
      detail::abi::adopt_queue(detail::foreign_of<Backend>(native), detail::internals::state(owner),
                               target, detail::to_callback(on_errors), values)));
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event>& native, const context& owner) {
  return detail::internals::make<event>(detail::abi::adopt_events(
      detail::id_of(Backend), detail::list_of(detail::foreign_of<Backend>(native)),
      detail::internals::state(owner)));
}

// Most programs pass one cl_event, as DPC++ takes it.
template <backend Backend, std::enable_if_t<Backend == backend::opencl, int> = 0>
event make_event(_cl_event* const& native, const context& owner) {
  return make_event<Backend>(std::vector<_cl_event*>{native}, owner);
}

template <backend Backend, typename T, int Dimensions = 1,
          typename AllocatorT = buffer_allocator<std::remove_const_t<T>>>
buffer<T, Dimensions, AllocatorT> make_buffer(
    const backend_input_t<Backend, buffer<T, Dimensions, AllocatorT>>& native, const context& owner,
    event available = {}) {
  static_assert(Dimensions == 1, "native memory has one dimension; reinterpret the buffer");
  const detail::abi::adopted_buffer made = detail::abi::adopt_buffer(
      detail::foreign_of<Backend>(native), detail::internals::state(owner),
      detail::internals::state(available), sizeof(T));
  return detail::internals::make<buffer<T, Dimensions, AllocatorT>>(
      detail::handle(made.buffer), range<1>(made.bytes / sizeof(T)), AllocatorT());
}

template <backend Backend, int Dimensions = 1, typename AllocatorT = image_allocator>
sampled_image<Dimensions, AllocatorT> make_sampled_image(
    const backend_input_t<Backend, sampled_image<Dimensions, AllocatorT>>& native,
    const context& owner, image_sampler sampler, event available = {}) {
  return detail::adopt_image<sampled_image<Dimensions, AllocatorT>, Dimensions>(
      detail::foreign_of<Backend>(native), owner, available, sampler);
}

template <backend Backend, int Dimensions = 1, typename AllocatorT = image_allocator>
unsampled_image<Dimensions, AllocatorT> make_unsampled_image(
    const backend_input_t<Backend, unsampled_image<Dimensions, AllocatorT>>& native,
    const context& owner, event available = {}) {
  return detail::adopt_image<unsampled_image<Dimensions, AllocatorT>, Dimensions>(
      detail::foreign_of<Backend>(native), owner, available);
}

template <backend Backend, bundle_state State>
kernel_bundle<State> make_kernel_bundle(
    const backend_input_t<Backend, kernel_bundle<State>>& native, const context& owner) {
  return detail::adopt_bundle<State>(detail::abi::adopt_program(detail::foreign_of<Backend>(native),
                                                                detail::internals::state(owner),
                                                                static_cast<std::uint32_t>(State)));
}

template <backend Backend>
kernel make_kernel(const backend_input_t<Backend, kernel>& native, const context& owner) {
  detail::abi::object* source = nullptr;
  if constexpr (Backend == backend::level_zero)
    source = detail::internals::state(native.KernelBundle);
  return detail::internals::make<kernel>(detail::handle(detail::abi::adopt_kernel(
      detail::foreign_of<Backend>(native), detail::internals::state(owner), source)));
}

}  // namespace sycl
