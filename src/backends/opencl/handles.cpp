#include "backends/opencl/handles.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace spoke::opencl {
namespace {

// Null if the address cannot be read, which the kernel reports where a load would fault.
const void* pointer_at(const void* address) {
  int ends[2];
  const void* value = nullptr;
  if (pipe2(ends, O_CLOEXEC) != 0)
    fail(error_kind::runtime,
         "cannot check an OpenCL handle: the process has too many open files.");
  if (write(ends[1], address, sizeof value) != sizeof value ||
      read(ends[0], static_cast<void*>(&value), sizeof value) != sizeof value)
    value = nullptr;
  close(ends[0]);
  close(ends[1]);
  return value;
}

}  // namespace

bool belongs_to(const icd::platform& driver, backend::handle object) {
  const auto* theirs =
      static_cast<const cl_icd_dispatch*>(pointer_at(from_handle<const void*>(object)));
  const auto* ours = *reinterpret_cast<const cl_icd_dispatch* const*>(driver.id);
  // A driver may have a table for each type of object.
  return theirs == ours || (theirs != nullptr && ours->clGetContextInfo != nullptr &&
                            pointer_at(static_cast<const void*>(&theirs->clGetContextInfo)) ==
                                reinterpret_cast<const void*>(ours->clGetContextInfo));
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
