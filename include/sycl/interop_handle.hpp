#pragma once

#include <sycl/detail/handle.hpp>
#include <sycl/detail/native_types.hpp>

namespace sycl {

enum class image_target;
template <typename, int, image_target>
class sampled_image_accessor;
template <typename, int, access_mode, image_target>
class unsampled_image_accessor;

// What a host task may take as its parameter. The handles are not retained, and last for the task.
// A result's type is a parameter because macros can change it, and with it the function's name.
class interop_handle {
 public:
  interop_handle() = delete;

  backend get_backend() const noexcept {
    return static_cast<backend>(
        detail::abi::backend_of(detail::abi::platform_of(detail::abi::device_of_task(task_))));
  }

  template <backend Backend, typename DataT, int Dimensions, access_mode Mode, target Target,
            access::placeholder Placeholder,
            typename Result = backend_return_t<Backend, buffer<DataT, Dimensions>>>
  Result get_native_mem(const accessor<DataT, Dimensions, Mode, Target, Placeholder>& of) const {
    static_assert(Target == target::device || Target == target::constant_buffer,
                  "get_native_mem needs an accessor with target::device");
    return memory_of<Result>(Backend, detail::internals::state(of));
  }

  template <backend Backend, typename DataT, int Dimensions, access_mode Mode, image_target Target>
  backend_return_t<Backend, unsampled_image<Dimensions, void>> get_native_mem(
      const unsampled_image_accessor<DataT, Dimensions, Mode, Target>& of) const {
    static_assert(Target == image_target{}, "get_native_mem needs image_target::device");
    return memory_of<std::vector<_cl_mem*>>(Backend, detail::internals::state(of));
  }

  template <backend Backend, typename DataT, int Dimensions, image_target Target>
  backend_return_t<Backend, sampled_image<Dimensions, void>> get_native_mem(
      const sampled_image_accessor<DataT, Dimensions, Target>& of) const {
    static_assert(Target == image_target{}, "get_native_mem needs image_target::device");
    return memory_of<std::vector<_cl_mem*>>(Backend, detail::internals::state(of));
  }

  template <backend Backend>
  backend_return_t<Backend, queue> get_native_queue() const {
    return get<backend_return_t<Backend, queue>>(Backend, detail::abi::task_handle::queue);
  }

  template <backend Backend>
  backend_return_t<Backend, device> get_native_device() const {
    return get<backend_return_t<Backend, device>>(Backend, detail::abi::task_handle::device);
  }

  template <backend Backend, typename Result = backend_return_t<Backend, context>>
  Result get_native_context() const {
    return get<Result>(Backend, std::is_class_v<Result> ? detail::abi::task_handle::all_contexts
                                                        : detail::abi::task_handle::own_context);
  }

 private:
  friend detail::internals;
  explicit interop_handle(const detail::abi::task_state* task) noexcept : task_(task) {}

  template <typename Result>
  Result get(backend which, detail::abi::task_handle what) const {
    return detail::from_natives<Result>(
        detail::abi::natives_of_task(detail::id_of(which), task_, what));
  }

  template <typename Result>
  Result memory_of(backend which, detail::abi::object* accessor) const {
    return detail::from_natives<Result>(
        detail::abi::natives_of_accessor(detail::id_of(which), task_, accessor));
  }

  const detail::abi::task_state* task_;
};

}  // namespace sycl
