// The members that DPC++'s extensions add to `handler` and `queue`. As templates, they cost nothing
// to compile until they are used.
#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

#include <sycl/abi/extensions.hpp>
#include <sycl/detail/memory_commands.hpp>
#include <sycl/event.hpp>
#include <sycl/interop_handle.hpp>

namespace sycl {
namespace ext::oneapi::experimental {
template <typename T, typename Properties>
class device_global;
}

namespace detail {

template <typename Task>
abi::callback interop_callback(Task&& task) {
  return make_callback([function = std::forward<Task>(task)](const void* state) mutable {
    function(internals::make<interop_handle>(static_cast<const abi::task_state*>(state)));
  });
}

template <typename T, typename Properties>
using global_variable = ext::oneapi::experimental::device_global<T, Properties>;
template <typename T>
using element_in = std::remove_const_t<std::remove_all_extents_t<T>>;

template <typename T>
inline constexpr std::size_t elements_in = 1;
template <typename T, std::size_t Count>
inline constexpr std::size_t elements_in<T[Count]> = Count * elements_in<T>;

template <typename Handler>
class handler_extensions {
 public:
  void ext_oneapi_barrier() { abi::set_barrier(group(), true); }
  void ext_oneapi_barrier(dependencies after) {
    abi::add_dependencies(group(), after.events());
    abi::set_barrier(group(), false);
  }

  template <typename Task>
  void ext_codeplay_enqueue_native_command(Task&& task) {
    abi::set_native_command(group(), detail::interop_callback(std::forward<Task>(task)));
  }

  template <typename = void>
  void ext_oneapi_memcpy2d(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                           std::size_t width, std::size_t height) {
    ext_oneapi_copy2d(from, from_pitch, to, to_pitch, width, height);
  }
  template <typename T>
  void ext_oneapi_copy2d(const T* from, std::size_t from_pitch, T* to, std::size_t to_pitch,
                         std::size_t width, std::size_t height) {
    abi::set_memory_rows(group(), detail::copy_command(from, to, width), height, to_pitch,
                         from_pitch);
  }
  template <typename = void>
  void ext_oneapi_memset2d(void* to, std::size_t pitch, int value, std::size_t width,
                           std::size_t height) {
    ext_oneapi_fill2d(to, pitch, static_cast<unsigned char>(value), width, height);
  }
  template <typename T>
  void ext_oneapi_fill2d(void* to, std::size_t pitch, const T& pattern, std::size_t width,
                         std::size_t height) {
    abi::set_memory_rows(group(), detail::fill_command(to, pattern, width), height, pitch, width);
  }

  template <typename T, typename P>
  void memcpy(global_variable<T, P>& to, const void* from, std::size_t bytes = sizeof(T),
              std::size_t offset = 0) {
    self().memcpy(locate<char>(to, offset, bytes), from, bytes);
  }
  template <typename T, typename P>
  void memcpy(void* to, const global_variable<T, P>& from, std::size_t bytes = sizeof(T),
              std::size_t offset = 0) {
    self().memcpy(to, locate<char>(from, offset, bytes), bytes);
  }
  template <typename T, typename P>
  void copy(const element_in<T>* from, global_variable<T, P>& to,
            std::size_t count = elements_in<T>, std::size_t first = 0) {
    self().copy(from, locate<element_in<T>>(to, first, count), count);
  }
  template <typename T, typename P>
  void copy(const global_variable<T, P>& from, element_in<T>* to,
            std::size_t count = elements_in<T>, std::size_t first = 0) {
    self().copy(locate<element_in<T>>(from, first, count), to, count);
  }

 private:
  Handler& self() { return static_cast<Handler&>(*this); }
  abi::command_group* group() { return internals::state(self())->group(); }

  template <typename Element, typename T, typename P>
  Element* locate(const global_variable<T, P>& variable, std::size_t first, std::size_t count) {
    return static_cast<Element*>(abi::address_on_device(
        internals::state(self())->queue(),
        {&variable, sizeof(variable), sizeof(T), sizeof(Element), first, count}));
  }
};

template <typename Queue>
class queue_extensions {
 public:
  event ext_oneapi_submit_barrier() {
    return submit_after({}, [](auto& commands) { commands.ext_oneapi_barrier(); });
  }
  event ext_oneapi_submit_barrier(dependencies after) {
    return submit_after({}, [&](auto& commands) { commands.ext_oneapi_barrier(after); });
  }

  bool ext_oneapi_empty() const { return static_cast<const Queue&>(*this).khr_empty(); }
  void ext_oneapi_prod() const {}  // submitted work always makes progress

  std::optional<event> ext_oneapi_get_last_event() const {
    return in_order_copy().ext_oneapi_submit_barrier();
  }
  void ext_oneapi_set_external_event(const event& earlier) {
    in_order_copy().ext_oneapi_submit_barrier(earlier);
  }

#define SPOKE_AS_COMMAND(name, ...) \
  return submit_after(after, [&](auto& commands) { commands.name(__VA_ARGS__); })
  template <typename = void>
  event ext_oneapi_memcpy2d(void* to, std::size_t to_pitch, const void* from,
                            std::size_t from_pitch, std::size_t width, std::size_t height,
                            dependencies after = {}) {
    SPOKE_AS_COMMAND(ext_oneapi_memcpy2d, to, to_pitch, from, from_pitch, width, height);
  }
  template <typename T>
  event ext_oneapi_copy2d(const T* from, std::size_t from_pitch, T* to, std::size_t to_pitch,
                          std::size_t width, std::size_t height, dependencies after = {}) {
    SPOKE_AS_COMMAND(ext_oneapi_copy2d, from, from_pitch, to, to_pitch, width, height);
  }
  template <typename = void>
  event ext_oneapi_memset2d(void* to, std::size_t pitch, int value, std::size_t width,
                            std::size_t height, dependencies after = {}) {
    SPOKE_AS_COMMAND(ext_oneapi_memset2d, to, pitch, value, width, height);
  }
  template <typename T>
  event ext_oneapi_fill2d(void* to, std::size_t pitch, const T& pattern, std::size_t width,
                          std::size_t height, dependencies after = {}) {
    SPOKE_AS_COMMAND(ext_oneapi_fill2d, to, pitch, pattern, width, height);
  }

  template <typename T, typename P>
  event memcpy(global_variable<T, P>& to, const void* from, std::size_t bytes = sizeof(T),
               std::size_t offset = 0, dependencies after = {}) {
    SPOKE_AS_COMMAND(memcpy, to, from, bytes, offset);
  }
  template <typename T, typename P>
  event memcpy(void* to, const global_variable<T, P>& from, std::size_t bytes = sizeof(T),
               std::size_t offset = 0, dependencies after = {}) {
    SPOKE_AS_COMMAND(memcpy, to, from, bytes, offset);
  }

  // Without a count, the queue's own `copy` of two arguments serves.
  template <typename T, typename P>
  event copy(const element_in<T>* from, global_variable<T, P>& to, std::size_t count,
             std::size_t first = 0, dependencies after = {}) {
    SPOKE_AS_COMMAND(copy, from, to, count, first);
  }
  template <typename T, typename P>
  event copy(const global_variable<T, P>& from, element_in<T>* to, std::size_t count,
             std::size_t first = 0, dependencies after = {}) {
    SPOKE_AS_COMMAND(copy, from, to, count, first);
  }
#undef SPOKE_AS_COMMAND

 private:
  template <typename Function>
  event submit_after(dependencies after, const Function& function) {
    return static_cast<Queue&>(*this).submit([&](auto& commands) {
      commands.depends_on(after);
      function(commands);
    });
  }

  Queue in_order_copy() const {
    const auto& self = static_cast<const Queue&>(*this);
    if (!self.is_in_order())
      throw exception(errc::invalid,
                      "only an in-order queue has a last event or takes an external one. Make the "
                      "queue with property::queue::in_order, or use ext_oneapi_submit_barrier.");
    return self;
  }
};

}  // namespace detail
}  // namespace sycl
