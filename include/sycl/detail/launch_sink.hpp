// Where launch_kernel.hpp sends a launch: into a command group, or straight to a queue.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

#include <sycl/abi/commands.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/detail/launch_kernel.hpp>
#include <sycl/event.hpp>

namespace sycl::detail {

class sink_base {
 public:
  explicit sink_base(abi::object* queue) noexcept : queue_(queue) {}

  abi::object* queue() const noexcept { return queue_; }
  abi::device_geometry geometry() const noexcept { return abi::facts_of(queue_).geometry; }

  // The total stops at the largest size, which the launch then refuses.
  std::size_t reserve_local_memory(std::size_t bytes, std::size_t alignment) noexcept {
    const std::size_t offset = (local_bytes_ + alignment - 1) / alignment * alignment;
    if (offset < local_bytes_ || __builtin_add_overflow(offset, bytes, &local_bytes_))
      local_bytes_ = SIZE_MAX;
    return offset;
  }

 protected:
  abi::object* queue_;
  std::size_t local_bytes_ = 0;
};

// Named functions and not lambdas, each of which would cost every kernel a class and three more.
template <typename Body>
void copy_closure(void* to, const void* from) {
  ::new (to) Body(*static_cast<const Body*>(from));
}
template <typename Body>
void destroy_closure(void* closure) {
  static_cast<Body*>(closure)->~Body();
}

template <typename Describe>
event submit_group(abi::object* queue, Describe describe) {
  return internals::make<event>(abi::submit(
      queue,
      [](void* function, abi::command_group* group) { (*static_cast<Describe*>(function))(group); },
      &describe));
}

class group_sink : public sink_base {
 public:
  group_sink(abi::object* queue, abi::command_group* group) noexcept
      : sink_base(queue), group_(group) {}

  abi::command_group* group() const noexcept { return group_; }

  template <typename Body>
  void launch(const abi::kernel& kernel, abi::launch shape, const Body& body) {
    shape.local_memory_bytes = local_bytes_;
    if constexpr (std::is_trivially_copy_constructible_v<Body>)
      abi::set_kernel(group_, kernel, shape, &body, {});
    else
      abi::set_kernel(group_, kernel, shape, &body, {copy_closure<Body>, destroy_closure<Body>});
  }

 private:
  abi::command_group* group_;
};

class queue_sink : public sink_base {
 public:
  queue_sink(abi::object* queue, dependencies after) noexcept
      : sink_base(queue), after_(after.events()) {}

  template <typename Body>
  void launch(const abi::kernel& kernel, abi::launch shape, const Body& body) {
    shape.local_memory_bytes = local_bytes_;
    if constexpr (std::is_trivially_copy_constructible_v<Body>)
      done_ = internals::make<event>(abi::enqueue_kernel(queue_, after_, kernel, shape, &body));
    else
      done_ = submit_group(queue_, [&](abi::command_group* group) {
        abi::add_dependencies(group, after_);
        abi::set_kernel(group, kernel, shape, &body, {copy_closure<Body>, destroy_closure<Body>});
      });
  }

  event take_event() noexcept { return std::move(done_); }

 private:
  abi::list<abi::event> after_;
  event done_ = internals::make<event>(abi::event{});
};

// `first` and `rest` are properties, an offset or reductions, if any, and then the kernel.
template <typename Name, typename Sink, int Dimensions, typename First, typename... Rest>
void launch_over(Sink& sink, const range<Dimensions>& extent, First&& first, Rest&&... rest) {
  if constexpr (is_property_list<std::decay_t<First>>)
    kernel_properties<std::decay_t<First>>::template launch<Name>(sink, extent, first, rest...);
  else if constexpr (sizeof...(Rest) == 1 && std::is_convertible_v<First, id<Dimensions>>)
    launch_range_with_offset<Name>(sink, extent, id<Dimensions>(first), rest...);
  else
    launch_range<Name>(sink, extent, first, rest...);
}

template <typename Name, typename Sink, int Dimensions, typename First, typename... Rest>
void launch_over(Sink& sink, const nd_range<Dimensions>& space, First&& first, Rest&&... rest) {
  if constexpr (is_property_list<std::decay_t<First>>)
    kernel_properties<std::decay_t<First>>::template launch<Name>(sink, space, first, rest...);
  else
    launch_nd_range<Name>(sink, space, first, rest...);
}

}  // namespace sycl::detail
