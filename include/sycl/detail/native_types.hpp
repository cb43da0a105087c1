// Each backend's handles, by SYCL class. No vendor's header is needed, and any may be included too.
#pragma once

#include <cstdint>
#include <type_traits>
#include <variant>
#include <vector>

#include <sycl/abi/interop.hpp>
#include <sycl/access.hpp>
#include <sycl/backend.hpp>

struct _cl_platform_id;
struct _cl_device_id;
struct _cl_context;
struct _cl_command_queue;
struct _cl_event;
struct _cl_mem;
struct _cl_program;
struct _cl_kernel;

struct CUctx_st;
struct CUstream_st;
struct CUevent_st;

using ze_driver_handle_t = struct _ze_driver_handle_t*;
using ze_device_handle_t = struct _ze_device_handle_t*;
using ze_context_handle_t = struct _ze_context_handle_t*;
using ze_command_queue_handle_t = struct _ze_command_queue_handle_t*;
using ze_command_list_handle_t = struct _ze_command_list_handle_t*;
using ze_event_handle_t = struct _ze_event_handle_t*;
using ze_event_pool_handle_t = struct _ze_event_pool_handle_t*;
using ze_image_handle_t = struct _ze_image_handle_t*;
using ze_module_handle_t = struct _ze_module_handle_t*;
using ze_kernel_handle_t = struct _ze_kernel_handle_t*;

namespace sycl {

class platform;
class device;
class context;
class queue;
class event;
class kernel;
enum class bundle_state;
template <bundle_state>
class kernel_bundle;
template <int, typename>
class sampled_image;
template <int, typename>
class unsampled_image;

namespace detail {

// Has `input_type` and `return_type` where the backend has a handle for the class.
template <backend Backend, typename SyclType>
struct native_types {};

template <typename Input, typename Return = Input>
struct handles {
  using input_type = Input;
  using return_type = Return;
};

// Level Zero's inputs, which are defined in ext/oneapi/backend/level_zero.hpp.
template <typename Handle>
struct ze_input;
struct ze_context_input;
struct ze_queue_input;
struct ze_kernel_input;
using ze_queue = std::variant<ze_command_queue_handle_t, ze_command_list_handle_t>;

// DPC++ and Khronos's draft of a CUDA backend differ in these.
#if defined(SYCL_BACKEND_CUDA) || defined(SYCL_EXT_ONEAPI_BACKEND_CUDA_EXPERIMENTAL)
using cuda_contexts = std::vector<CUctx_st*>;
template <typename T>
using cuda_memory = T*;
#else
using cuda_contexts = CUctx_st*;
template <typename T>
using cuda_memory = unsigned long long;
#endif

#define SPOKE_HANDLES(which, type, ...) \
  template <>                           \
  struct native_types<backend::which, type> : handles<__VA_ARGS__> {};
SPOKE_HANDLES(opencl, platform, _cl_platform_id*)
SPOKE_HANDLES(opencl, device, _cl_device_id*)
SPOKE_HANDLES(opencl, context, _cl_context*)
SPOKE_HANDLES(opencl, queue, _cl_command_queue*)
SPOKE_HANDLES(opencl, event, std::vector<_cl_event*>)
SPOKE_HANDLES(opencl, kernel, _cl_kernel*)
SPOKE_HANDLES(cuda, device, int)
SPOKE_HANDLES(cuda, context, CUctx_st*, cuda_contexts)
SPOKE_HANDLES(cuda, queue, CUstream_st*)
SPOKE_HANDLES(cuda, event, CUevent_st*)
SPOKE_HANDLES(level_zero, platform, ze_driver_handle_t)
SPOKE_HANDLES(level_zero, device, ze_device_handle_t)
SPOKE_HANDLES(level_zero, context, ze_context_input, ze_context_handle_t)
SPOKE_HANDLES(level_zero, queue, ze_queue_input, ze_queue)
SPOKE_HANDLES(level_zero, event, ze_input<ze_event_handle_t>, ze_event_handle_t)
SPOKE_HANDLES(level_zero, kernel, ze_kernel_input, ze_kernel_handle_t)
#undef SPOKE_HANDLES

template <bundle_state State>
struct native_types<backend::opencl, kernel_bundle<State>>
    : handles<_cl_program*, std::vector<_cl_program*>> {};
template <bundle_state State>
struct native_types<backend::level_zero, kernel_bundle<State>>
    : handles<ze_input<ze_module_handle_t>, std::vector<ze_module_handle_t>> {};

template <typename T, int Dimensions, typename Allocator>
struct native_types<backend::opencl, buffer<T, Dimensions, Allocator>>
    : handles<_cl_mem*, std::vector<_cl_mem*>> {};
template <typename T, int Dimensions, typename Allocator>
struct native_types<backend::cuda, buffer<T, Dimensions, Allocator>> : handles<cuda_memory<T>> {};
template <typename T, int Dimensions, typename Allocator>
struct native_types<backend::level_zero, buffer<T, Dimensions, Allocator>>
    : handles<ze_input<void*>, void*> {};

template <int Dimensions, typename Allocator>
struct native_types<backend::opencl, sampled_image<Dimensions, Allocator>>
    : handles<_cl_mem*, std::vector<_cl_mem*>> {};
template <int Dimensions, typename Allocator>
struct native_types<backend::opencl, unsampled_image<Dimensions, Allocator>>
    : handles<_cl_mem*, std::vector<_cl_mem*>> {};

// In kernels.
template <backend Backend, typename T, int Dimensions, access_mode Mode, target Target,
          access::placeholder Placeholder>
struct native_types<Backend, accessor<T, Dimensions, Mode, Target, Placeholder>> {
  using return_type = T*;
};
template <backend Backend, typename T, int Dimensions>
struct native_types<Backend, local_accessor<T, Dimensions>> {
  using return_type = T*;
};

template <typename Handle>
Handle from_handle(abi::native_handle value) noexcept {
  if constexpr (std::is_pointer_v<Handle>)
    return reinterpret_cast<Handle>(value);
  else
    return static_cast<Handle>(value);
}

template <typename Handle>
abi::native_handle to_handle(Handle value) noexcept {
  if constexpr (std::is_pointer_v<Handle>)
    return reinterpret_cast<abi::native_handle>(value);
  else
    return static_cast<abi::native_handle>(value);
}

template <typename Result>
Result from_natives(abi::natives found) {
  if constexpr (std::is_same_v<Result, ze_queue>) {
    if (found.first[1] != 0) return Result(from_handle<ze_command_list_handle_t>(found.first[1]));
    return Result(from_handle<ze_command_queue_handle_t>(found.first[0]));
  } else if constexpr (std::is_class_v<Result>) {
    Result all;
    for (const abi::native_handle each : found)
      all.push_back(from_handle<typename Result::value_type>(each));
    return all;
  } else {
    return from_handle<Result>(found.count != 0 ? *found.first : 0);
  }
}

constexpr std::uint32_t id_of(backend which) noexcept { return static_cast<std::uint32_t>(which); }

}  // namespace detail

template <backend Backend>
class backend_traits {
 public:
  template <typename SyclType>
  using input_type = typename detail::native_types<Backend, SyclType>::input_type;
  template <typename SyclType>
  using return_type = typename detail::native_types<Backend, SyclType>::return_type;
};

template <backend Backend, typename SyclType>
using backend_input_t = typename backend_traits<Backend>::template input_type<SyclType>;
template <backend Backend, typename SyclType>
using backend_return_t = typename backend_traits<Backend>::template return_type<SyclType>;

template <backend Backend>
struct is_backend_active : std::bool_constant<Backend != backend::hip> {};

}  // namespace sycl
