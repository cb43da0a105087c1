// What a context does with the user's OpenCL objects.
#include <algorithm>

#include "backends/opencl/context.hpp"
#include "backends/opencl/memory_object.hpp"
#include "backends/opencl/native_kernel.hpp"
#include "backends/opencl/native_objects.hpp"
#include "backends/opencl/program.hpp"
#include "backends/opencl/stream.hpp"

namespace spoke::opencl {
namespace {

template <typename Object>
struct object_type {
  std::string_view name;
  cl_int (*query)(Object, cl_uint, std::size_t, void*, std::size_t*);
  cl_uint context_property;
  cl_int (*take)(Object);
  cl_int (*release)(Object);
};

template <typename Object>
owned<Object> adopt(const native_context& context, backend::foreign passed,
                    const object_type<Object>& type) {
  if (passed.value == 0) fail(error_kind::invalid, "the {} that was passed is null.", type.name);
  const auto object = from_handle<Object>(passed.value);
  if (!belongs_to(context.driver, passed.value) ||
      ask<cl_context>(type.name, type.query, object, type.context_property) != context.handle())
    fail(error_kind::invalid,
         "the {} belongs to another cl_context than the sycl::context does. Pass a context that "
         "make_context made from its own.",
         type.name);
  return retain(type.name, type.take, type.release, object);
}

std::vector<cl_device_id> ids_of(std::span<backend::device* const> devices) {
  std::vector<cl_device_id> ids;
  for (backend::device* each : devices) ids.push_back(static_cast<device*>(each)->id());
  return ids;
}

void check_build(cl_int result, std::string_view action, cl_program program,
                 std::span<backend::device* const> devices) {
  note_build();
  if (result == CL_SUCCESS) return;
  std::string logs;
  if (program != nullptr)
    for (backend::device* each : devices)
      if (const std::string log = build_log(static_cast<device&>(*each), program); !log.empty())
        logs += fmt::format("\nIts log for {}:\n{}", each->info().name, log);
  fail(error_kind::build, "{}{}", describe(result, error_kind::build, action).what(), logs);
}

}  // namespace

std::vector<backend::handle> context::context_handles() { return {to_handle(native_.handle())}; }

backend::adopted_stream context::adopt_stream(backend::foreign passed, backend::queue_form /*form*/,
                                              backend::device* /*owner*/) {
  constexpr std::string_view name = "cl_command_queue";
  const cl_icd_dispatch& cl = native_.cl;
  auto queue = adopt<cl_command_queue>(native_, passed,
                                       {name, cl.clGetCommandQueueInfo, CL_QUEUE_CONTEXT,
                                        cl.clRetainCommandQueue, cl.clReleaseCommandQueue});
  auto id = ask<cl_device_id>(name, cl.clGetCommandQueueInfo, queue.get(), CL_QUEUE_DEVICE);
  // PoCL's contexts list a sub-device's parent in its place.
  while (id != nullptr && std::ranges::count(native_.devices, id, &device::id) == 0)
    id = ask<cl_device_id>(name, cl.clGetDeviceInfo, id, CL_DEVICE_PARENT_DEVICE);
  const auto found = std::ranges::find(native_.devices, id, &device::id);
  if (found == native_.devices.end())
    fail(error_kind::invalid,
         "the cl_command_queue is for a device that Spoke does not list. sycl-ls says why.");
  const auto properties = ask<cl_command_queue_properties>(name, cl.clGetCommandQueueInfo,
                                                           queue.get(), CL_QUEUE_PROPERTIES);
  const bool in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  std::unique_ptr<stream_resources> resources = borrow_resources(**found);
  resources->adopt_queue(std::move(queue), in_order);
  return {std::make_unique<stream>(*this, std::move(resources)), *found, in_order,
          (properties & CL_QUEUE_PROFILING_ENABLE) != 0};
}

// It may be another context's, because only the host waits for it.
std::unique_ptr<backend::native_event> context::adopt_event(backend::foreign passed) {
  const cl_icd_dispatch& cl = native_.cl;
  if (!belongs_to(native_.driver, passed.value))
    fail(error_kind::invalid,
         "the cl_event is null, or belongs to another platform than the sycl::context does.");
  auto event =
      retain("cl_event", cl.clRetainEvent, cl.clReleaseEvent, from_handle<cl_event>(passed.value));
  // Its work may not start before a flush.
  if (cl_command_queue queue =
          ask<cl_command_queue>("cl_event", cl.clGetEventInfo, event.get(), CL_EVENT_COMMAND_QUEUE))
    cl.clFlush(queue);
  return std::make_unique<native_event>(cl, std::move(event));
}

std::unique_ptr<backend::host_event> context::create_host_event() {
  const cl_icd_dispatch& cl = native_.cl;
  return std::make_unique<native_event>(
      cl, create("make a cl_event", cl.clReleaseEvent, cl.clCreateUserEvent, native_.handle()));
}

std::unique_ptr<backend::native_memory> context::adopt_memory(backend::foreign passed) {
  const cl_icd_dispatch& cl = native_.cl;
  return std::make_unique<memory_object>(
      cl, adopt<cl_mem>(native_, passed,
                        {"cl_mem", cl.clGetMemObjectInfo, CL_MEM_CONTEXT, cl.clRetainMemObject,
                         cl.clReleaseMemObject}));
}

std::optional<backend::foreign_allocation> context::find_allocation(const void* pointer) {
  // The driver cannot tell the padding around Spoke's own allocations from another runtime's.
  return padded_.contains(pointer) ? std::nullopt : memory_->find(pointer);
}

std::unique_ptr<backend::native_memory> context::create_memory(
    std::size_t bytes, const std::optional<backend::image_shape>& image) {
  if (!image)
    return std::make_unique<memory_object>(native_.cl,
                                           memory_object::create_buffer(native_, bytes));
  auto made =
      std::make_unique<memory_object>(native_.cl, memory_object::create_image(native_, *image));
  made->set_pitches(image->row_pitch, image->slice_pitch);
  return made;
}

std::unique_ptr<backend::native_program> context::adopt_program(backend::foreign passed) {
  const cl_icd_dispatch& cl = native_.cl;
  return std::make_unique<native_program>(
      cl, adopt<cl_program>(native_, passed,
                            {"cl_program", cl.clGetProgramInfo, CL_PROGRAM_CONTEXT,
                             cl.clRetainProgram, cl.clReleaseProgram}));
}

std::unique_ptr<backend::native_kernel> context::adopt_kernel(backend::foreign passed) {
  const cl_icd_dispatch& cl = native_.cl;
  return std::make_unique<native_kernel>(
      cl, *memory_,
      adopt<cl_kernel>(native_, passed,
                       {"cl_kernel", cl.clGetKernelInfo, CL_KERNEL_CONTEXT, cl.clRetainKernel,
                        cl.clReleaseKernel}));
}

std::unique_ptr<backend::native_kernel> context::create_kernel(backend::native_program& source,
                                                               const std::string& name) {
  const cl_icd_dispatch& cl = native_.cl;
  return std::make_unique<native_kernel>(
      cl, *memory_,
      create(fmt::format("load kernel '{}'", name), cl.clReleaseKernel, cl.clCreateKernel,
             static_cast<native_program&>(source).get(), name.c_str()));
}

std::unique_ptr<backend::native_program> context::program_of(const backend::native_kernel& code) {
  return adopt_program({to_handle(ask<cl_program>("cl_kernel", native_.cl.clGetKernelInfo,
                                                  static_cast<const native_kernel&>(code).get(),
                                                  CL_KERNEL_PROGRAM))});
}

void context::advance(backend::native_program& source, backend::program_state wanted,
                      std::span<backend::device* const> devices) {
  cl_program program = static_cast<native_program&>(source).get();
  const std::vector<cl_device_id> ids = ids_of(devices);
  if (wanted == backend::program_state::executable)
    check_build(native_.cl.clBuildProgram(program, ids.size(), ids.data(), "", nullptr, nullptr),
                "build a cl_program", program, devices);
  else
    check_build(native_.cl.clCompileProgram(program, ids.size(), ids.data(), "", 0, nullptr,
                                            nullptr, nullptr, nullptr),
                "compile a cl_program", program, devices);
}

std::unique_ptr<backend::native_program> context::link(
    std::span<backend::native_program* const> objects, std::span<backend::device* const> devices) {
  std::vector<cl_program> parts;
  for (backend::native_program* each : objects)
    parts.push_back(static_cast<native_program*>(each)->get());
  const std::vector<cl_device_id> ids = ids_of(devices);
  cl_int result = CL_SUCCESS;
  owned<cl_program> linked(
      native_.cl.clLinkProgram(native_.handle(), ids.size(), ids.data(), "", parts.size(),
                               parts.data(), nullptr, nullptr, &result),
      {native_.cl.clReleaseProgram});
  check_build(result, "link cl_programs", linked.get(), devices);
  return std::make_unique<native_program>(native_.cl, std::move(linked));
}

}  // namespace spoke::opencl
