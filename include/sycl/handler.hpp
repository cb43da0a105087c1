#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <sycl/abi/commands.hpp>
#include <sycl/access.hpp>
#include <sycl/detail/extension_commands.hpp>
#include <sycl/detail/kernel_arguments.hpp>
#include <sycl/detail/launch_hierarchy.hpp>
#include <sycl/detail/launch_sink.hpp>
#include <sycl/detail/memory_commands.hpp>
#include <sycl/event.hpp>
#include <sycl/interop_handle.hpp>
#include <sycl/kernel_bundle.hpp>

namespace sycl {
namespace detail {

template <typename T>
inline constexpr bool is_accessor = false;
template <typename T, int Dimensions, access_mode Mode, target Target, access::placeholder P>
inline constexpr bool is_accessor<accessor<T, Dimensions, Mode, Target, P>> =
    Target != target::local;

template <typename T>
using if_accessor = only_if<is_accessor<T>>;

}  // namespace detail

class handler : public detail::handler_extensions<handler> {
 public:
  using handler_extensions::copy;
  using handler_extensions::memcpy;

  handler() = delete;
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;

  template <typename Accessor, detail::if_accessor<Accessor> = 0>
  void require(const Accessor& placeholder) {
    detail::abi::add_accessor(sink_.group(), detail::internals::state(placeholder));
  }

  void depends_on(detail::dependencies after) {
    detail::abi::add_dependencies(sink_.group(), after.events());
  }

  template <typename Name = detail::unnamed_kernel, typename Kernel>
  void single_task(const Kernel& kernel) {
    detail::launch_single_task<Name>(sink_, kernel);
  }
  template <typename Name = detail::unnamed_kernel, typename Values, typename Kernel>
  void single_task(ext::oneapi::experimental::properties<Values> given, const Kernel& kernel) {
    detail::kernel_properties<decltype(given)>::template launch_task<Name>(sink_, given, kernel);
  }

  // One for each number of dimensions, so that a number or a braced list converts.
  template <typename Name = detail::unnamed_kernel, typename... Rest>
  void parallel_for(range<1> extent, Rest&&... rest) {
    detail::launch_over<Name>(sink_, extent, rest...);
  }
  template <typename Name = detail::unnamed_kernel, typename... Rest>
  void parallel_for(range<2> extent, Rest&&... rest) {
    detail::launch_over<Name>(sink_, extent, rest...);
  }
  template <typename Name = detail::unnamed_kernel, typename... Rest>
  void parallel_for(range<3> extent, Rest&&... rest) {
    detail::launch_over<Name>(sink_, extent, rest...);
  }
  template <typename Name = detail::unnamed_kernel, int Dimensions, typename... Rest>
  void parallel_for(nd_range<Dimensions> space, Rest&&... rest) {
    detail::launch_over<Name>(sink_, space, rest...);
  }

  template <typename Name = detail::unnamed_kernel, typename Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> group_count, const Kernel& kernel) {
    detail::launch_work_groups<Name>(sink_, group_count, kernel);
  }
  template <typename Name = detail::unnamed_kernel, typename Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> group_count, range<Dimensions> group_size,
                               const Kernel& kernel) {
    detail::launch_work_groups<Name>(sink_, group_count, group_size, kernel);
  }

  // Each takes its kernel by value, to be preferred to the templates above.
  void single_task(kernel code) { detail::launch_object(sink_.group(), code, {}); }
  void parallel_for(range<1> extent, kernel code) { launch_object(extent, code); }
  void parallel_for(range<2> extent, kernel code) { launch_object(extent, code); }
  void parallel_for(range<3> extent, kernel code) { launch_object(extent, code); }
  template <int Dimensions>
  void parallel_for(nd_range<Dimensions> space, kernel code) {
    detail::launch_object(sink_.group(), code, detail::shape_of(space), space.get_offset());
  }

  template <typename T>
  void set_arg(int index, T&& argument) {
    detail::abi::set_argument(sink_.group(), index, detail::argument_of(argument));
  }
  template <typename... Ts>
  void set_args(Ts&&... arguments) {
    [[maybe_unused]] int index = 0;
    (set_arg(index++, arguments), ...);
  }

  void use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle) {
    detail::abi::use_bundle(sink_.group(), detail::internals::state(bundle));
  }

  template <auto& SpecName>
  void set_specialization_constant(detail::constant_type<SpecName> value) {
    detail::abi::set_group_constant(sink_.group(), detail::describe_constant<SpecName>(),
                                    std::addressof(value));
  }
  template <auto& SpecName>
  detail::constant_type<SpecName> get_specialization_constant() {
    return detail::read_constant<detail::constant_type<SpecName>>(
        detail::abi::get_group_constant, sink_.group(), detail::describe_constant<SpecName>());
  }

  template <typename Task>
  void host_task(Task&& task) {
    if constexpr (std::is_invocable_v<std::decay_t<Task>&, interop_handle>) {
      detail::abi::set_interop_task(sink_.group(),
                                    detail::interop_callback(std::forward<Task>(task)));
    } else {
      auto run = [function = std::forward<Task>(task)](const void*) mutable { function(); };
      detail::abi::set_host_task(sink_.group(), detail::make_callback(std::move(run)));
    }
  }

  void memcpy(void* to, const void* from, std::size_t bytes) { copy(from, to, bytes); }
  void memset(void* to, int value, std::size_t bytes) {
    fill(to, static_cast<unsigned char>(value), bytes);
  }
  void prefetch(const void* memory, std::size_t bytes) {
    set(detail::hint_command(operation::prefetch, memory, bytes));
  }
  void mem_advise(const void* memory, std::size_t bytes, int /*advice*/) {
    set(detail::hint_command(operation::advise, memory, bytes));
  }

  template <typename T>
  void copy(const T* from, T* to, std::size_t count) {
    set(detail::copy_command(from, to, count));
  }

  template <typename T>
  void fill(void* to, const T& pattern, std::size_t count) {
    set(detail::fill_command(to, pattern, count));
  }

  template <typename Accessor, typename T, detail::if_accessor<Accessor> = 0>
  void copy(const Accessor& from, T* to) {
    static_assert(!std::is_const_v<T>, "the destination of a copy cannot be const");
    set_copy({to}, operand(from));
  }
  template <typename Accessor, typename T, detail::if_accessor<Accessor> = 0>
  void copy(const Accessor& from, std::shared_ptr<T> to) {
    static_assert(!std::is_const_v<T>, "the destination of a copy cannot be const");
    set_copy({to.get()}, operand(from), detail::keep_alive(to));
  }
  template <typename T, typename Accessor, detail::if_accessor<Accessor> = 0>
  void copy(const T* from, const Accessor& to) {
    set_copy(destination(to), {from});
  }
  template <typename T, typename Accessor, detail::if_accessor<Accessor> = 0>
  void copy(std::shared_ptr<T> from, const Accessor& to) {
    set_copy(destination(to), {from.get()}, detail::keep_alive(from));
  }
  template <typename From, typename To, detail::if_accessor<From> = 0, detail::if_accessor<To> = 0>
  void copy(const From& from, const To& to) {
    set_copy(destination(to), operand(from));
  }

  template <typename Accessor, detail::if_accessor<Accessor> = 0>
  void fill(const Accessor& to, const typename Accessor::value_type& value) {
    set({operation::fill, destination(to), {std::addressof(value)}, sizeof(value), 0});
  }

  template <typename Accessor, detail::if_accessor<Accessor> = 0>
  void update_host(const Accessor& elements) {
    set({operation::update_host, operand(elements), {}, 1, 0});
  }

 private:
  using operation = detail::abi::memory_operation;
  using memory_operand = detail::abi::memory_operand;

  friend detail::internals;
  handler(detail::abi::object* queue, detail::abi::command_group* group) noexcept
      : sink_(queue, group) {}
  detail::group_sink* state() const noexcept { return &sink_; }

  template <int Dimensions>
  void launch_object(const range<Dimensions>& extent, const kernel& code) {
    detail::launch_object(sink_.group(), code, detail::shape_of(extent));
  }

  template <typename Accessor>
  static memory_operand operand(const Accessor& elements) noexcept {
    return {nullptr, detail::internals::state(elements)};
  }
  template <typename Accessor>
  static memory_operand destination(const Accessor& elements) noexcept {
    static_assert(!std::is_const_v<typename Accessor::value_type>,
                  "the destination must be an accessor that can write");
    return operand(elements);
  }

  void set(const detail::abi::memory_command& command, detail::abi::callback owner = {}) {
    detail::abi::set_memory_command(sink_.group(), command, owner);
  }
  void set_copy(memory_operand to, memory_operand from, detail::abi::callback owner = {}) {
    set({operation::copy, to, from, 1, 0}, owner);
  }

  mutable detail::group_sink sink_;
};

}  // namespace sycl
