// The OpenCL backend's own functions.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include <sycl/aliases.hpp>
#include <sycl/interop.hpp>

#if __has_include(<CL/cl.h>)
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
#endif

using cl_platform_id = _cl_platform_id*;
using cl_device_id = _cl_device_id*;
using cl_context = _cl_context*;
using cl_command_queue = _cl_command_queue*;
using cl_event = _cl_event*;
using cl_mem = _cl_mem*;
using cl_program = _cl_program*;
using cl_kernel = _cl_kernel*;

namespace sycl {
namespace detail {

template <typename Object>
bool has_opencl_extension(const Object& object, const std::string& extension) {
  if (object.get_backend() != backend::opencl)
    throw exception(errc::backend_mismatch,
                    "opencl::has_extension was given an object of another backend. Check "
                    "get_backend first.");
  return object.has_extension(extension);
}

template <bundle_state State, typename Handle>
kernel_bundle<State> create_opencl_bundle(const context& owner, const std::vector<device>& devices,
                                          const std::vector<Handle>& parts) {
  const std::vector<abi::foreign> passed = foreign_of<backend::opencl>(parts);
  const abi::list<abi::device*> targets = states_of<abi::device>(devices);
  constexpr std::uint32_t opencl = id_of(backend::opencl);
  if constexpr (std::is_same_v<Handle, cl_kernel>)
    return adopt_bundle<State>(
        abi::bundle_of_native_kernels(opencl, list_of(passed), internals::state(owner), targets));
  else
    return adopt_bundle<State>(abi::bundle_of_programs(opencl, list_of(passed),
                                                       internals::state(owner), targets,
                                                       static_cast<std::uint32_t>(State)));
}

}  // namespace detail

namespace opencl {

inline bool has_extension(const platform& which, const std::string& extension) {
  return detail::has_opencl_extension(which, extension);
}
inline bool has_extension(const device& which, const std::string& extension) {
  return detail::has_opencl_extension(which, extension);
}

inline cl_int get_error_code(const exception& error) {
  return detail::abi::opencl_error_in(error.what());
}

template <bundle_state State>
kernel_bundle<State> create_bundle(const context& owner, const std::vector<device>& devices,
                                   const std::vector<cl_program>& programs) {
  return detail::create_opencl_bundle<State>(owner, devices, programs);
}

inline kernel_bundle<bundle_state::executable> create_bundle(
    const context& owner, const std::vector<device>& devices,
    const std::vector<cl_kernel>& kernels) {
  return detail::create_opencl_bundle<bundle_state::executable>(owner, devices, kernels);
}

#if __has_include(<CL/cl.h>)
// It calls the loader, so link with -lOpenCL.
template <typename Object>
cl_uint get_reference_count(Object object) {
  cl_uint count = 0;
  const auto ask = [&](auto query, cl_uint what) {
    if (query(object, what, sizeof count, &count, nullptr) != CL_SUCCESS)
      throw exception(errc::invalid, "get_reference_count was given no valid OpenCL object.");
  };
#define SPOKE_ASK(type, query, what)          \
  if constexpr (std::is_same_v<Object, type>) \
    ask(query, what);                         \
  else
#ifdef CL_VERSION_1_2
  SPOKE_ASK(cl_device_id, clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT)
#endif
  SPOKE_ASK(cl_context, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT)
  SPOKE_ASK(cl_command_queue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT)
  SPOKE_ASK(cl_event, clGetEventInfo, CL_EVENT_REFERENCE_COUNT)
  SPOKE_ASK(cl_mem, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT)
  SPOKE_ASK(cl_sampler, clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT)
  SPOKE_ASK(cl_program, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT)
  SPOKE_ASK(cl_kernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT)
  static_assert(sizeof(Object) == 0, "this type has no reference count");
#undef SPOKE_ASK
  return count;
}
#endif

}  // namespace opencl
}  // namespace sycl
