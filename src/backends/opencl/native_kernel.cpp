#include "backends/opencl/native_kernel.hpp"

#include <algorithm>
#include <mutex>

#include "backends/opencl/icd/dispatch.hpp"

namespace spoke::opencl {
namespace {

// A cl_kernel holds the arguments of its next launch, and several objects may share one.
std::mutex arguments_mutex;

error_kind kind_of_refusal(cl_int result) {
  if (result == CL_INVALID_KERNEL_ARGS) return error_kind::kernel_argument;
  return result == CL_INVALID_WORK_GROUP_SIZE || result == CL_INVALID_WORK_ITEM_SIZE
             ? error_kind::nd_range
             : error_kind::runtime;
}

}  // namespace

native_kernel::native_kernel(const cl_icd_dispatch& cl, memory& reachable, owned<cl_kernel> kernel)
    : cl_(cl), memory_(reachable), kernel_(std::move(kernel)) {
  name = icd::query_text(cl.clGetKernelInfo, get(), CL_KERNEL_FUNCTION_NAME);
  attributes = icd::query_text(cl.clGetKernelInfo, get(), CL_KERNEL_ATTRIBUTES);
  parameter_count = ask<cl_uint>("cl_kernel", cl.clGetKernelInfo, get(), CL_KERNEL_NUM_ARGS);
}

native_kernel::limits native_kernel::limits_on(const backend::device& target) const {
  cl_device_id id = static_cast<const device&>(target).id();
  const auto fill = [&]<typename Result>(Result& result, cl_kernel_work_group_info what) {
    result = ask<Result>("cl_kernel", cl_.clGetKernelWorkGroupInfo, get(), id, what);
  };
  limits found;
  fill(found.max_group_size, CL_KERNEL_WORK_GROUP_SIZE);
  fill(found.preferred_multiple, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
  fill(found.private_bytes, CL_KERNEL_PRIVATE_MEM_SIZE);
  fill(found.required_local_size, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  return found;
}

// A buffer's memory is USM or SVM too, so it needs no cl_mem.
cl_int native_kernel::set_argument(const backend::packed_argument& argument,
                                   const std::byte* closure) {
  using kind = backend::argument_kind;
  if (argument.kind == kind::value)
    return cl_.clSetKernelArg(get(), argument.index, argument.bytes,
                              closure + argument.value_offset);
  if (argument.kind == kind::local_memory)
    return cl_.clSetKernelArg(get(), argument.index, std::max<std::size_t>(argument.bytes, 1),
                              nullptr);
  if (argument.address == nullptr)
    return cl_.clSetKernelArg(get(), argument.index, sizeof(cl_mem), nullptr);
  return memory_.set_argument(get(), argument.index, argument.address);
}

void native_kernel::enqueue(cl_command_queue queue, const device& target,
                            const backend::launch& work) {
  const backend::argument_list list = backend::list_in(work.closure);
  const extent local =
      list.has_local_size != 0 ? work.local_size : limits_on(target).required_local_size;

  const std::scoped_lock lock(arguments_mutex);
  const auto exposure = memory_.expose_to(get(), target, memory_seen_);
  for (std::size_t position = 0; position < list.count; ++position) {
    const backend::packed_argument argument = backend::argument_in(work.closure, position);
    if (const cl_int result = set_argument(argument, work.closure.data()))
      throw describe(result, error_kind::kernel_argument,
                     fmt::format("set argument {} of kernel '{}'", argument.index, name));
  }
  if (const cl_int result = cl_.clEnqueueNDRangeKernel(
          queue, get(), list.dimensions, list.global_offset.data(), work.global_size.data(),
          local[0] != 0 ? local.data() : nullptr, 0, nullptr, nullptr))
    throw describe(result, kind_of_refusal(result),
                   fmt::format("launch kernel '{}' on {}", name, target.info().name));
}

}  // namespace spoke::opencl
