#include "backends/opencl/native_objects.hpp"

#include <algorithm>

#include "backends/opencl/icd/dispatch.hpp"

namespace spoke::opencl {

bool native_event::reached() {
  const auto status =
      ask<cl_int>("cl_event", cl_.clGetEventInfo, event_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status < CL_COMPLETE)
    throw describe(status, error_kind::event, "finish the work of a cl_event");
  return status == CL_COMPLETE;
}

void native_event::wait() {
  cl_event event = event_.get();
  const cl_int result = cl_.clWaitForEvents(1, &event);
  if (!reached()) check(result, "wait for a cl_event");
}

std::optional<std::array<std::uint64_t, 3>> native_event::times() {
  constexpr cl_profiling_info moments[] = {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START,
                                           CL_PROFILING_COMMAND_END};
  std::array<std::uint64_t, 3> found{};
  for (std::size_t i = 0; i < found.size(); ++i)
    if (cl_.clGetEventProfilingInfo(event_.get(), moments[i], sizeof found[i], &found[i],
                                    nullptr) != CL_SUCCESS)
      return std::nullopt;
  return found;
}

backend::program_state native_program::state_on(cl_device_id id) const {
  using enum backend::program_state;
  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  cl_.clGetProgramBuildInfo(get(), id, CL_PROGRAM_BINARY_TYPE, sizeof type, &type, nullptr);
  if (type == CL_PROGRAM_BINARY_TYPE_NONE) return input;
  if (type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE) return object;
  // A program that was made from a binary has no kernels until it is built.
  std::size_t count = 0;
  return cl_.clGetProgramInfo(get(), CL_PROGRAM_NUM_KERNELS, sizeof count, &count, nullptr) ==
                 CL_SUCCESS
             ? executable
             : input;
}

// The furthest that it has got on any device.
backend::program_state native_program::state() const {
  auto furthest = backend::program_state::input;
  for (cl_device_id each :
       ask_list<cl_device_id>("cl_program", cl_.clGetProgramInfo, get(), CL_PROGRAM_DEVICES))
    furthest = std::max(furthest, state_on(each));
  return furthest;
}

std::vector<std::string> native_program::kernel_names() const {
  const std::string all = icd::query_text(cl_.clGetProgramInfo, get(), CL_PROGRAM_KERNEL_NAMES);
  std::vector<std::string> names;
  for (const std::string_view name : split_and_trim(all, ";"))
    if (!name.empty()) names.emplace_back(name);
  return names;
}

bool native_program::runs_on(const backend::device& target) const {
  return state_on(static_cast<const device&>(target).id()) == backend::program_state::executable;
}

}  // namespace spoke::opencl
