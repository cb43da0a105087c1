#include "backends/opencl/kernel.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "backends/nvidia/launch_shape.hpp"
#include "backends/opencl/program.hpp"
#include "support/spirv_entry.hpp"

namespace spoke::opencl {
namespace {

static_assert(std::is_same_v<extent::value_type, std::size_t>);

// The entry of PTX has the same parameters.
constexpr cl_uint frame_parameter = spirv_frame_parameter;
constexpr cl_uint closure_parameter = spirv_closure_parameter;
constexpr cl_uint local_parameter = spirv_local_parameter;

}  // namespace

kernel::kernel(const device& owner, memory& reachable, owned<cl_program> program,
               const compile_request& request, const kernel_properties& properties)
    : device_(owner),
      cl_(owner.driver().cl),
      memory_(reachable),
      name_(request.source_name),
      variant_(request.variant),
      properties_(properties),
      program_(std::move(program)),
      closure_(owner.takes_ptx() ? std::max(request.closure_size, 1U)
                                 : spirv_closure_bytes(request.closure_size),
               '\0') {
  const std::string action = fmt::format("load kernel '{}' on {}", name_, owner.info().name);
  handle_ =
      create(action, cl_.clReleaseKernel, cl_.clCreateKernel, program_.get(), compiled_entry_name);
  // NVIDIA's driver answers 256 whatever the kernel, but runs all that its launch bound allows.
  if (owner.takes_ptx()) return;
  std::size_t limit = 0;
  check(cl_.clGetKernelWorkGroupInfo(handle_.get(), owner.id(), CL_KERNEL_WORK_GROUP_SIZE,
                                     sizeof limit, &limit, nullptr),
        action);
  max_group_size = std::max<std::size_t>(limit, 1);
}

std::string kernel::driver_binary() const { return binary_of(device_, program_.get()); }

std::uint64_t kernel::private_bytes() const {
  cl_ulong bytes = 0;
  check(cl_.clGetKernelWorkGroupInfo(handle_.get(), device_.id(), CL_KERNEL_PRIVATE_MEM_SIZE,
                                     sizeof bytes, &bytes, nullptr),
        "ask for a kernel's private memory");
  return bytes;
}

void kernel::enqueue(cl_command_queue queue, const backend::launch& work,
                     const spirv::working_memory& given) {
  const std::scoped_lock lock(mutex_);
  const auto exposure = memory_.expose_to(handle_.get(), device_, memory_seen_);
  if (!work.closure.empty()) std::memcpy(closure_.data(), work.closure.data(), work.closure.size());
  set_argument(closure_parameter, closure_.size(), closure_.data());
  if (variant_.kind == launch_kind::nd_range)
    set_argument(local_parameter, std::max<std::size_t>(work.local_memory_bytes, 1), nullptr);
  if (device_.takes_ptx())
    enqueue_ptx(queue, work, given);
  else
    enqueue_spirv(queue, work, given);
}

void kernel::enqueue_spirv(cl_command_queue queue, const backend::launch& work,
                           const spirv::working_memory& given) {
  const spirv_frame frame = spirv::spirv_frame_for(work, given);
  set_argument(frame_parameter, sizeof frame, &frame);
  const bool driver_chooses = variant_.kind == launch_kind::range &&
                              device_.info().type == backend::device_type::cpu &&
                              !device_.is_pocl();
  start(queue, driver_chooses
                   ? spirv::let_driver_choose_groups(work.global_size)
                   : spirv::sizes_of(work, variant_, properties_, device_.info(), max_group_size));
}

void kernel::enqueue_ptx(cl_command_queue queue, const backend::launch& work,
                         const spirv::working_memory& given) {
  const nvidia::launch_shape shape =
      nvidia::shape_of(variant_, work.global_size, work.local_size, device_.info().compute_units);
  auto frame = spirv::frame_for<ptx_frame>(work, given);
  frame.group_count = shape.group_count;
  frame.local_size_1 = work.local_size[1];

  // The driver's own offsets have 32 bits, so it gets pieces of at most 2^31 work-items an axis.
  const extent block = {shape.block[0], shape.block[1], shape.block[2]};
  constexpr std::uint64_t span = std::uint64_t{1} << 31U;
  nvidia::for_each_grid(
      shape.group_count,
      [&](const extent& first_group, const nvidia::native_extent& grid) {
        frame.first_group = first_group;
        set_argument(frame_parameter, sizeof frame, &frame);
        start(queue, {{grid[0] * block[0], grid[1] * block[1], grid[2] * block[2]}, block});
      },
      {span / block[0], span / block[1], span / block[2]});
}

void kernel::set_argument(cl_uint index, std::size_t bytes, const void* value) {
  check_launch(cl_.clSetKernelArg(handle_.get(), index, bytes, value));
}

void kernel::start(cl_command_queue queue, const spirv::work_sizes& sizes) {
  check_launch(cl_.clEnqueueNDRangeKernel(
      queue, handle_.get(), std::max<cl_uint>(variant_.dimensions, 1), nullptr, sizes.global.data(),
      sizes.local ? sizes.local->data() : nullptr, 0, nullptr, nullptr));
}

void kernel::check_launch(cl_int result) const {
  if (result != CL_SUCCESS) [[unlikely]]
    throw describe(result, error_kind::runtime,
                   fmt::format("launch kernel '{}' on {}", name_, device_.info().name));
}

}  // namespace spoke::opencl
