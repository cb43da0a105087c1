#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include <sycl/abi/commands.hpp>
#include <sycl/context.hpp>
#include <sycl/event.hpp>
#include <sycl/handler.hpp>
#include <sycl/property_list.hpp>

namespace sycl {

class queue;

namespace property::queue {

struct in_order : detail::property_base<detail::abi::property::in_order> {};
struct enable_profiling : detail::property_base<detail::abi::property::enable_profiling> {};

}  // namespace property::queue

template <>
struct is_property_of<property::queue::in_order, queue> : std::true_type {};
template <>
struct is_property_of<property::queue::enable_profiling, queue> : std::true_type {};

class queue : public detail::shared_object<queue>, public detail::queue_extensions<queue> {
  using dependencies = detail::dependencies;

 public:
  using queue_extensions::copy;
  using queue_extensions::memcpy;

  queue() : queue(device()) {}
  explicit queue(const property_list& properties) : queue(device(), properties) {}
  // A template, so that a generic lambda that selects a device is never tried as a handler.
  template <
      typename Handler,
      detail::only_if<std::conjunction_v<std::negation<detail::is_selector<Handler>>,
                                         std::is_convertible<const Handler&, async_handler>>> = 0>
  explicit queue(const Handler& on_errors, const property_list& properties = {})
      : queue(device(), on_errors, properties) {}

  template <typename Selector, detail::if_selector<Selector> = 0>
  explicit queue(const Selector& selector, const property_list& properties = {})
      : queue(device(selector), properties) {}
  template <typename Selector, detail::if_selector<Selector> = 0>
  explicit queue(const Selector& selector, const async_handler& on_errors,
                 const property_list& properties = {})
      : queue(device(selector), on_errors, properties) {}

  explicit queue(const device& target, const property_list& properties = {})
      : queue(target, async_handler(), properties) {}
  explicit queue(const device& target, const async_handler& on_errors,
                 const property_list& properties = {})
      : queue(target.get_platform().khr_get_default_context(), target, on_errors, properties) {}

  template <typename Selector, detail::if_selector<Selector> = 0>
  explicit queue(const context& owner, const Selector& selector,
                 const property_list& properties = {})
      : queue(owner, device(selector), properties) {}
  template <typename Selector, detail::if_selector<Selector> = 0>
  explicit queue(const context& owner, const Selector& selector, const async_handler& on_errors,
                 const property_list& properties = {})
      : queue(owner, device(selector), on_errors, properties) {}

  explicit queue(const context& owner, const device& target, const property_list& properties = {})
      : queue(owner, target, async_handler(), properties) {}
  explicit queue(const context& owner, const device& target, const async_handler& on_errors,
                 const property_list& properties = {})
      : shared_object(detail::handle(detail::abi::create_queue(
            detail::internals::state(owner), detail::internals::state(target),
            detail::to_callback(on_errors), detail::values_of(properties)))) {}

  backend get_backend() const noexcept { return get_device().get_backend(); }
  context get_context() const {
    return detail::borrow_context(detail::abi::facts_of(state()).context);
  }
  device get_device() const {
    return detail::internals::make<device>(detail::abi::facts_of(state()).target);
  }
  bool is_in_order() const { return has_property<property::queue::in_order>(); }
  bool is_host() const { return false; }

  template <typename Param>
  typename Param::return_type get_info() const {
    return Param::get(*this);
  }

  template <typename Param>
  typename Param::return_type get_backend_info() const {
    return detail::get_backend_info<Param>(*this);
  }

  template <typename Function>
  event submit(Function&& function) {
    auto* const address = __builtin_addressof(function);
    return submit_described(describe_group<decltype(address)>, static_cast<const void*>(&address));
  }

  // The group goes to `secondary` if only that queue's device can run its kernel.
  template <typename Function>
  event submit(Function&& function, const queue& secondary) {
    return submit([&](handler& commands) {
      detail::abi::set_secondary_queue(detail::internals::state(commands)->group(),
                                       secondary.state());
      function(commands);
    });
  }

  void wait() { detail::abi::wait_for_queue(state()); }
  void throw_asynchronous() { detail::abi::report_errors_of_queue(state()); }
  void wait_and_throw() {
    wait();
    throw_asynchronous();
  }

  bool khr_empty() const { return detail::abi::is_queue_empty(state()); }
  void khr_flush() const {}  // submitted work always makes progress

  template <typename Name = detail::unnamed_kernel, typename Kernel>
  event single_task(const Kernel& kernel) {
    return single_task<Name>(dependencies(), kernel);
  }
  template <typename Name = detail::unnamed_kernel, typename Kernel>
  event single_task(dependencies after, const Kernel& kernel) {
    detail::queue_sink sink(state(), after);
    detail::launch_single_task<Name>(sink, kernel);
    return sink.take_event();
  }
  template <typename Name = detail::unnamed_kernel, typename Values, typename Kernel>
  event single_task(ext::oneapi::experimental::properties<Values> given, const Kernel& kernel) {
    return single_task<Name>(dependencies(), given, kernel);
  }
  template <typename Name = detail::unnamed_kernel, typename Values, typename Kernel>
  event single_task(dependencies after, ext::oneapi::experimental::properties<Values> given,
                    const Kernel& kernel) {
    detail::queue_sink sink(state(), after);
    detail::kernel_properties<decltype(given)>::template launch_task<Name>(sink, given, kernel);
    return sink.take_event();
  }

  // One for each number of dimensions, so that a number or a braced list converts. `rest` may
  // start with an event or a vector of them.
#define SPOKE_PARALLEL_FOR(Space, ...)                                  \
  template <typename Name = detail::unnamed_kernel, __VA_ARGS__>        \
  event parallel_for(Space space, Rest&&... rest) {                     \
    return launch<Name>(space, rest...);                                \
  }                                                                     \
  template <typename Name = detail::unnamed_kernel, __VA_ARGS__>        \
  event parallel_for(Space space, dependencies after, Rest&&... rest) { \
    return launch_after<Name>(after, space, rest...);                   \
  }
  SPOKE_PARALLEL_FOR(range<1>, typename... Rest)
  SPOKE_PARALLEL_FOR(range<2>, typename... Rest)
  SPOKE_PARALLEL_FOR(range<3>, typename... Rest)
  SPOKE_PARALLEL_FOR(nd_range<Dimensions>, int Dimensions, typename... Rest)
#undef SPOKE_PARALLEL_FOR

  // DPC++ has this deprecated form. Only a braced list of events gets here.
  template <typename Name = detail::unnamed_kernel, typename Kernel, int Dimensions>
  event parallel_for(range<Dimensions> extent, id<Dimensions> offset,
                     std::initializer_list<event> after, const Kernel& kernel) {
    return launch_after<Name>(after, extent, offset, kernel);
  }

  event memcpy(void* to, const void* from, std::size_t bytes, dependencies after = {}) {
    return copy(from, to, bytes, after);
  }
  event memset(void* to, int value, std::size_t bytes, dependencies after = {}) {
    return fill(to, static_cast<unsigned char>(value), bytes, after);
  }
  event prefetch(const void* memory, std::size_t bytes, dependencies after = {}) {
    return enqueue(after, detail::hint_command(operation::prefetch, memory, bytes));
  }
  event mem_advise(const void* memory, std::size_t bytes, int /*advice*/, dependencies after = {}) {
    return enqueue(after, detail::hint_command(operation::advise, memory, bytes));
  }

  template <typename T>
  event copy(const T* from, T* to, std::size_t count, dependencies after = {}) {
    return enqueue(after, detail::copy_command(from, to, count));
  }

  template <typename T>
  event fill(void* to, const T& pattern, std::size_t count, dependencies after = {}) {
    return enqueue(after, detail::fill_command(to, pattern, count));
  }

  // One side or both are placeholder accessors.
  template <typename From, typename To>
  event copy(const From& from, To&& to) {
    return submit([&](handler& commands) { commands.copy(from, to); });
  }

  template <typename Accessor, detail::if_accessor<Accessor> = 0>
  event fill(const Accessor& to, const typename Accessor::value_type& value) {
    return submit([&](handler& commands) { commands.fill(to, value); });
  }

  template <typename Accessor, detail::if_accessor<Accessor> = 0>
  event update_host(const Accessor& elements) {
    return submit([&](handler& commands) { commands.update_host(elements); });
  }

 private:
  friend detail::internals;
  explicit queue(detail::handle state) noexcept : shared_object(std::move(state)) {}

  using operation = detail::abi::memory_operation;

  // Only this and `submit` are compiled again for each command group function.
  struct submission {
    detail::abi::object* queue;
    const void* function;  // points to a `Pointer`
  };
  template <typename Pointer>
  static void describe_group(void* data, detail::abi::command_group* group) {
    const auto& call = *static_cast<const submission*>(data);
    auto commands = detail::internals::make<handler>(call.queue, group);
    (**static_cast<Pointer*>(call.function))(commands);
  }
  event submit_described(void (*describe)(void*, detail::abi::command_group*),
                         const void* function) {
    submission call{state(), function};
    return detail::internals::make<event>(detail::abi::submit(call.queue, describe, &call));
  }

  event enqueue(dependencies after, const detail::abi::memory_command& command) {
    return detail::internals::make<event>(
        detail::abi::enqueue_memory_command(state(), after.events(), command));
  }

  template <typename Name, typename Space, typename... Rest>
  event launch_after(dependencies after, const Space& space, Rest&... rest) {
    detail::queue_sink sink(state(), after);
    detail::launch_over<Name>(sink, space, rest...);
    return sink.take_event();
  }

  template <typename Name, typename Space, typename Offset, typename Kernel>
  event launch_from(const Space& space, Offset& offset, dependencies after, Kernel& kernel) {
    return launch_after<Name>(after, space, offset, kernel);
  }

  template <typename Name, typename Space, typename First, typename... Rest>
  event launch(const Space& space, First& first, Rest&... rest) {
    if constexpr (std::is_convertible_v<First&, dependencies>)
      return launch_after<Name>(first, space, rest...);
    else if constexpr (sizeof...(Rest) == 2 &&
                       std::is_same_v<const First, const id<Space::dimensions>>)
      return launch_from<Name>(space, first, rest...);
    else
      return launch_after<Name>({}, space, first, rest...);
  }

  // Libraries written for DPC++ count on a queue being two pointers wide.
  [[maybe_unused]] void* padding_ = nullptr;
};

namespace info::queue {

struct context {
  using return_type = sycl::context;
  static return_type get(const sycl::queue& owner) { return owner.get_context(); }
};
struct device {
  using return_type = sycl::device;
  static return_type get(const sycl::queue& owner) { return owner.get_device(); }
};

}  // namespace info::queue
}  // namespace sycl

template <>
struct std::hash<sycl::queue> : sycl::detail::hash_by_state<sycl::queue> {};
