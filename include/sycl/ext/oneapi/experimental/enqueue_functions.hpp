// sycl_ext_oneapi_enqueue_functions and sycl_ext_oneapi_profiling_tag. Each command goes to a queue
// or to a handler.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include <sycl/ext/oneapi/experimental/free_function_kernels.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>
#include <sycl/queue.hpp>

namespace sycl::ext::oneapi::experimental {

template <typename Range, typename Properties = empty_properties_t>
class launch_config {
 public:
  launch_config(Range space, Properties properties = {}) : space_(space), properties_(properties) {}

  const Range& getRange() const noexcept { return space_; }
  const Properties& getProperties() const noexcept { return properties_; }

 private:
  Range space_;
  Properties properties_;
};

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

template <typename To>
using if_takes_commands =
    only_if<std::is_same_v<std::decay_t<To>, queue> || std::is_same_v<To, handler&>>;

// A queue's members are not const, and a copy would cost two atomic operations.
inline queue& receiver(const queue& to) { return const_cast<queue&>(to); }
inline handler& receiver(handler& to) { return to; }

template <typename Function>
void with_handler(const queue& to, const Function& function) {
  receiver(to).submit(function);
}
template <typename Function>
void with_handler(handler& to, const Function& function) {
  function(to);
}

template <typename Kernel>
inline constexpr bool takes_arguments = std::is_same_v<Kernel, kernel>;
template <auto* Function>
inline constexpr bool takes_arguments<experimental::kernel_function_s<Function>> = true;

template <typename... Arguments>
kernel with_arguments(handler& commands, const kernel& code, Arguments&... arguments) {
  commands.set_args(arguments...);
  return code;
}

// Each argument converts as it would in a call.
template <typename... Parameters>
void set_arguments_of(void (*)(Parameters...), handler& commands,
                      not_deduced<Parameters>... arguments) {
  commands.set_args(arguments...);
}

template <auto* Function, typename... Arguments>
kernel with_arguments(handler& commands, experimental::kernel_function_s<Function>,
                      Arguments&... arguments) {
  detail::set_arguments_of(Function, commands, arguments...);
  const context owner = borrow_context(abi::facts_of(internals::state(commands)->queue()).context);
  return experimental::get_kernel_bundle<Function, bundle_state::executable>(owner)
      .template ext_oneapi_get_kernel<Function>();
}

// `rest` are a kernel object's arguments, or else reductions.
template <typename Name, typename To, typename Space, typename Kernel, typename... Rest>
void enqueue_over(To& to, const Space& space, const Kernel& code, Rest&... rest) {
  if constexpr (takes_arguments<Kernel>)
    with_handler(to, [&](handler& commands) {
      commands.parallel_for(space, detail::with_arguments(commands, code, rest...));
    });
  else
    receiver(to).template parallel_for<Name>(space, rest..., code);
}

template <typename Name, typename To, typename Space, typename Properties, typename Kernel,
          typename... Rest>
void enqueue_over(To& to, const experimental::launch_config<Space, Properties>& config,
                  const Kernel& code, Rest&... rest) {
  if constexpr (takes_arguments<Kernel>) {
    static_assert(!kernel_properties<Properties>::has_scratch,
                  "a sycl::kernel takes no scratch memory; pass it a work_group_memory");
    detail::enqueue_over<Name>(to, config.getRange(), code, rest...);
  } else {
    receiver(to).template parallel_for<Name>(config.getRange(), config.getProperties(), rest...,
                                             code);
  }
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <typename Function>
event submit_with_event(const queue& to, Function&& function) {
  return sycl::detail::receiver(to).submit(function);
}
template <typename Values, typename Function>
event submit_with_event(const queue& to, properties<Values>, Function&& function) {
  return sycl::detail::receiver(to).submit(function);
}
template <typename... Rest>
void submit(const queue& to, Rest&&... rest) {
  experimental::submit_with_event(to, rest...);
}

#define SPOKE_LAUNCH(name, Space, ...)                                                  \
  template <typename Name = sycl::detail::unnamed_kernel, __VA_ARGS__, typename To,     \
            typename Kernel, typename... Rest, sycl::detail::if_takes_commands<To> = 0> \
  void name(To&& to, Space space, const Kernel& code, Rest&&... rest) {                 \
    sycl::detail::enqueue_over<Name>(to, space, code, rest...);                         \
  }
#define SPOKE_CONFIG(space) launch_config<space<Dimensions>, Properties>
SPOKE_LAUNCH(parallel_for, range<Dimensions>, int Dimensions)
SPOKE_LAUNCH(parallel_for, SPOKE_CONFIG(range), int Dimensions, typename Properties)
SPOKE_LAUNCH(nd_launch, nd_range<Dimensions>, int Dimensions)
SPOKE_LAUNCH(nd_launch, SPOKE_CONFIG(nd_range), int Dimensions, typename Properties)
#undef SPOKE_CONFIG
#undef SPOKE_LAUNCH

template <typename Name = sycl::detail::unnamed_kernel, typename To, typename Kernel,
          typename... Arguments, sycl::detail::if_takes_commands<To> = 0>
void single_task(To&& to, const Kernel& code, Arguments&&... arguments) {
  if constexpr (sycl::detail::takes_arguments<Kernel>)
    sycl::detail::with_handler(to, [&](handler& commands) {
      commands.single_task(sycl::detail::with_arguments(commands, code, arguments...));
    });
  else
    sycl::detail::receiver(to).template single_task<Name>(code, arguments...);
}

template <typename To, sycl::detail::if_takes_commands<To> = 0>
void memcpy(To&& to, void* destination, const void* source, std::size_t bytes) {
  sycl::detail::receiver(to).memcpy(destination, source, bytes);
}
template <typename T, typename To, sycl::detail::if_takes_commands<To> = 0>
void copy(To&& to, const T* source, T* destination, std::size_t count) {
  sycl::detail::receiver(to).copy(source, destination, count);
}
template <typename To, sycl::detail::if_takes_commands<To> = 0>
void memset(To&& to, void* memory, int value, std::size_t bytes) {
  sycl::detail::receiver(to).memset(memory, value, bytes);
}
template <typename T, typename To, sycl::detail::if_takes_commands<To> = 0>
void fill(To&& to, T* memory, const T& pattern, std::size_t count) {
  sycl::detail::receiver(to).fill(memory, pattern, count);
}
template <typename To, sycl::detail::if_takes_commands<To> = 0>
void prefetch(To&& to, void* memory, std::size_t bytes) {
  sycl::detail::receiver(to).prefetch(memory, bytes);
}
template <typename To, sycl::detail::if_takes_commands<To> = 0>
void mem_advise(To&& to, void* memory, std::size_t bytes, int advice) {
  sycl::detail::receiver(to).mem_advise(memory, bytes, advice);
}

template <typename To, sycl::detail::if_takes_commands<To> = 0>
void barrier(To&& to) {
  sycl::detail::with_handler(to, [](auto& commands) { commands.ext_oneapi_barrier(); });
}
template <typename To, sycl::detail::if_takes_commands<To> = 0>
void partial_barrier(To&& to, const std::vector<event>& after) {
  sycl::detail::with_handler(to, [&](auto& commands) { commands.ext_oneapi_barrier(after); });
}

template <typename Queue = queue>
event submit_profiling_tag(const Queue& to) {
  if (!to.template has_property<sycl::property::queue::enable_profiling>())
    throw exception(errc::invalid,
                    "a profiling tag needs a queue that was made with "
                    "property::queue::enable_profiling.");
  return sycl::detail::receiver(to).ext_oneapi_submit_barrier();
}

}  // namespace sycl::ext::oneapi::experimental
