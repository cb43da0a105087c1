#include "backends/opencl/driver.hpp"

#include <charconv>

namespace spoke::opencl {
namespace {

std::string name_of(cl_int result) {
#define SPOKE_NAME(code) \
  case code:             \
    return #code
  switch (result) {
    SPOKE_NAME(CL_DEVICE_NOT_AVAILABLE);
    SPOKE_NAME(CL_COMPILER_NOT_AVAILABLE);
    SPOKE_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    SPOKE_NAME(CL_OUT_OF_RESOURCES);
    SPOKE_NAME(CL_OUT_OF_HOST_MEMORY);
    SPOKE_NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
    SPOKE_NAME(CL_MEM_COPY_OVERLAP);
    SPOKE_NAME(CL_BUILD_PROGRAM_FAILURE);
    SPOKE_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    SPOKE_NAME(CL_INVALID_VALUE);
    SPOKE_NAME(CL_INVALID_DEVICE);
    SPOKE_NAME(CL_INVALID_CONTEXT);
    SPOKE_NAME(CL_INVALID_COMMAND_QUEUE);
    SPOKE_NAME(CL_INVALID_BINARY);
    SPOKE_NAME(CL_INVALID_BUILD_OPTIONS);
    SPOKE_NAME(CL_INVALID_PROGRAM_EXECUTABLE);
    SPOKE_NAME(CL_INVALID_KERNEL_NAME);
    SPOKE_NAME(CL_INVALID_ARG_VALUE);
    SPOKE_NAME(CL_INVALID_ARG_SIZE);
    SPOKE_NAME(CL_INVALID_KERNEL_ARGS);
    SPOKE_NAME(CL_INVALID_WORK_GROUP_SIZE);
    SPOKE_NAME(CL_INVALID_WORK_ITEM_SIZE);
    SPOKE_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    SPOKE_NAME(CL_INVALID_OPERATION);
    SPOKE_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
    SPOKE_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    SPOKE_NAME(CL_COMPILE_PROGRAM_FAILURE);
    SPOKE_NAME(CL_LINK_PROGRAM_FAILURE);
    SPOKE_NAME(CL_INVALID_MEM_OBJECT);
    SPOKE_NAME(CL_INVALID_PROGRAM);
    SPOKE_NAME(CL_INVALID_KERNEL);
    SPOKE_NAME(CL_INVALID_EVENT);
    SPOKE_NAME(CL_INVALID_BUFFER_SIZE);
    default:
      return fmt::format("error {}", result);
  }
#undef SPOKE_NAME
}

}  // namespace

error describe(cl_int result, error_kind kind, std::string_view action) {
  const bool lacks_memory =
      result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY;
  // OpenCL has no code for a fault. NVIDIA's driver gives these.
  const bool has_faulted = kind == error_kind::kernel &&
                           (result == CL_INVALID_COMMAND_QUEUE || result == CL_OUT_OF_RESOURCES);
  return {lacks_memory ? error_kind::memory_allocation : kind,
          fmt::format("cannot {}: the OpenCL driver reports {}.{}", action, name_of(result),
                      lacks_memory  ? " Free some memory first."
                      : has_faulted ? " A kernel has probably gone out of bounds, or used memory "
                                      "that was freed or is not USM."
                                    : "")};
}

cl_int result_named_in(std::string_view message) {
  constexpr std::string_view lead = "the OpenCL driver reports ";
  const std::size_t start = message.find(lead);
  if (start == message.npos) return CL_SUCCESS;
  message.remove_prefix(start + lead.size());
  const std::string_view name = message.substr(0, message.find('.'));
  cl_int result = CL_SUCCESS;
  if (constexpr std::string_view unnamed = "error "; name.starts_with(unnamed)) {
    std::from_chars(name.data() + unnamed.size(), name.data() + name.size(), result);
    return result;
  }
  for (result = CL_MAX_SIZE_RESTRICTION_EXCEEDED; result < CL_SUCCESS; ++result)
    if (name_of(result) == name) break;
  return result;
}

owned<cl_event> enqueue_marker(const cl_icd_dispatch& cl, cl_command_queue queue, cl_int& result) {
  cl_event event = nullptr;
  result = cl.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event);
  if (result != CL_SUCCESS) return nullptr;
  owned<cl_event> marker(event, {cl.clReleaseEvent});
  result = cl.clFlush(queue);
  if (result != CL_SUCCESS) return nullptr;
  return marker;
}

}  // namespace spoke::opencl
