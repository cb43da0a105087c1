#include "backends/opencl/handles.hpp"

namespace spoke::opencl {

bool belongs_to(const icd::platform& driver, backend::handle object) {
  if (object == 0) return false;
  const auto* theirs = *from_handle<const cl_icd_dispatch* const*>(object);
  const auto* ours = *reinterpret_cast<const cl_icd_dispatch* const*>(driver.id);
  // A driver may have a table for each type of object.
  return theirs == ours || (theirs != nullptr && ours->clGetContextInfo != nullptr &&
                            theirs->clGetContextInfo == ours->clGetContextInfo);
}

void retain_for_user(const cl_icd_dispatch& cl, backend::handle_kind kind, backend::handle object) {
  const auto take = [&]<typename Object>(cl_int (*function)(Object)) {
    check(function(from_handle<Object>(object)), "retain an OpenCL object");
  };
  using enum backend::handle_kind;
  switch (kind) {
    case platform:
      return;
    case device:
      return take(cl.clRetainDevice);
    case context:
      return take(cl.clRetainContext);
    case queue:
      return take(cl.clRetainCommandQueue);
    case event:
      return take(cl.clRetainEvent);
    case memory:
      return take(cl.clRetainMemObject);
    case program:
      return take(cl.clRetainProgram);
    case kernel:
      return take(cl.clRetainKernel);
  }
}

}  // namespace spoke::opencl
