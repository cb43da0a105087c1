// Errors and ownership for calls into an OpenCL driver.
#pragma once

#include <memory>
#include <string_view>
#include <type_traits>

#include "backends/opencl/exit_watch.hpp"
#include "backends/opencl/icd/platform.hpp"
#include "support/error.hpp"

namespace spoke::opencl {

// "cannot <action>: ...". Running out of memory is always `memory_allocation`.
error describe(cl_int result, error_kind kind, std::string_view action);

// The result that `describe` has put in a message; CL_SUCCESS if there is none.
cl_int result_named_in(std::string_view message);

inline void check(cl_int result, std::string_view action) {
  if (result != CL_SUCCESS) [[unlikely]]
    throw describe(result, error_kind::runtime, action);
}

template <typename Handle>
struct releaser {
  cl_int (*release)(Handle) = nullptr;

  void operator()(Handle handle) const {
    if (!drivers_may_be_gone()) release(handle);
  }
};

template <typename Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser<Handle>>;

// Calls a function of the driver that makes an object, and takes its result code last.
template <typename Handle, typename Create, typename... Arguments>
owned<Handle> create(std::string_view action, cl_int (*release)(Handle), Create make,
                     Arguments... arguments) {
  if (make == nullptr || release == nullptr)
    fail(error_kind::runtime, "cannot {}: the OpenCL driver lacks the function for it.", action);
  cl_int result = CL_SUCCESS;
  Handle made = make(arguments..., &result);
  check(result, action);
  return {made, {release}};
}

// It finishes when all earlier commands have, and is flushed. Null after setting `result` if not.
owned<cl_event> enqueue_marker(const cl_icd_dispatch& cl, cl_command_queue queue, cl_int& result);

}  // namespace spoke::opencl
