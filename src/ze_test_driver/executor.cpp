#include "ze_test_driver/executor.hpp"

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "backends/opencl/icd/dispatch.hpp"
#include "ze_test_driver/engine.hpp"

namespace spoke::ze_test {
namespace {

namespace icd = opencl::icd;

struct executor {
  const icd::platform* driver = nullptr;
  cl_device_id device = nullptr;
  std::optional<opencl::device_query> query;
  cl_context context = nullptr;

  // At exit, the OpenCL driver's static objects go in between the program's, its compiler's first.
  std::atomic<bool> is_compiler_gone = false;
  std::atomic<bool> is_driver_gone = false;

  std::mutex mutex;
  std::vector<cl_command_queue> idle_queues;
};

executor& the_executor() {
  static executor& instance = *new executor;
  return instance;
}

const cl_icd_dispatch& cl() { return the_executor().driver->cl; }

void check(cl_int result, const char* action) {
  if (result != CL_SUCCESS)
    fail(error_kind::runtime, "the OpenCL driver could not {}: error {}", action, result);
}

std::unique_ptr<backend::platform> consider(const icd::platform& driver,
                                            std::vector<backend::refusal>&) {
  for (const icd::device& each : driver.devices) {
    const opencl::device_query query(driver, each.id);
    if (has_sub_groups() || !query.has_bits(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU) ||
        query.text(CL_DEVICE_IL_VERSION).empty() || driver.cl.clCreateProgramWithIL == nullptr)
      continue;
    the_executor().driver = &driver;
    the_executor().device = each.id;
    the_executor().query.emplace(query);
  }
  return nullptr;
}

cl_context shared_context() {
  executor& self = the_executor();
  const std::scoped_lock lock(self.mutex);
  cl_int result = CL_SUCCESS;
  if (self.context == nullptr)
    self.context = cl().clCreateContext(nullptr, 1, &self.device, nullptr, nullptr, &result);
  check(result, "create a context");
  return self.context;
}

template <typename Object>
std::shared_ptr<Object> share(Object* made, cl_int (*release)(Object*)) {
  return {made, [release](Object* unused) {
            if (unused != nullptr && !the_executor().is_driver_gone) release(unused);
          }};
}

cl_command_queue take_queue() {
  executor& self = the_executor();
  cl_context owner = shared_context();
  const std::scoped_lock lock(self.mutex);
  if (!self.idle_queues.empty()) {
    cl_command_queue idle = self.idle_queues.back();
    self.idle_queues.pop_back();
    return idle;
  }
  cl_int result = CL_SUCCESS;
  cl_command_queue made =
      cl().clCreateCommandQueueWithProperties(owner, self.device, nullptr, &result);
  check(result, "create a queue");
  return made;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, const argument& given) {
  if (given.kind == parameter_kind::local)
    return cl().clSetKernelArg(kernel, index, given.local_bytes, nullptr);
  if (given.kind == parameter_kind::value)
    return cl().clSetKernelArg(kernel, index, given.bytes.size(), given.bytes.data());
  void* pointer = nullptr;
  std::memcpy(static_cast<void*>(&pointer), given.bytes.data(), sizeof pointer);
  return cl().clSetKernelArgSVMPointer(kernel, index, pointer);
}

}  // namespace

void start_executor() {
  // PoCL 7.1 gives wrong results when it recomputes values after a barrier.
  setenv("POCL_PREGION_VALUE_REMAT", "0", 0);
  const std::vector<backend::driver> drivers = icd::find_drivers(consider);
  for (const backend::driver& each : drivers) each.load();
  std::string problems;
  for (const backend::driver& each : drivers) {
    if (has_sub_groups()) break;
    try {
      std::vector<backend::refusal> unused;
      each.start(unused);
    } catch (const error& reason) {
      problems += fmt::format(" {}: {}", each.registration, reason.what());
    }
  }
  if (!the_executor().query)
    fail(error_kind::runtime,
         "no OpenCL CPU driver that takes SPIR-V was found to run kernels on. Name Intel's or PoCL "
         "7 in OCL_ICD_FILENAMES.{}",
         problems);
  std::atexit([] { the_executor().is_driver_gone = true; });
}

const opencl::device_query& executor_device() { return *the_executor().query; }

bool has_sub_groups() {
  const executor& self = the_executor();
  return self.query && self.query->has_extension("cl_intel_required_subgroup_size") &&
         self.driver->name != "Portable Computing Language";
}

build_result build_program(std::string_view code, bool is_spirv, bool rounds_division) {
  if (the_executor().is_compiler_gone || the_executor().is_driver_gone)
    return {nullptr, "the program is exiting, and the OpenCL driver's compiler has shut down"};
  cl_device_id device = the_executor().device;
  const std::size_t bytes = code.size();
  const auto* first = reinterpret_cast<const unsigned char*>(code.data());
  cl_int result = CL_SUCCESS;
  const auto program =
      share(is_spirv ? cl().clCreateProgramWithIL(shared_context(), first, bytes, &result)
                     : cl().clCreateProgramWithBinary(shared_context(), 1, &device, &bytes, &first,
                                                      nullptr, &result),
            cl().clReleaseProgram);
  if (result != CL_SUCCESS)
    return {nullptr, fmt::format("the OpenCL driver refused the code with error {}", result)};
  result = cl().clBuildProgram(program.get(), 1, &device,
                               rounds_division ? "-cl-fp32-correctly-rounded-divide-sqrt" : "",
                               nullptr, nullptr);
  std::atexit([] {
    if (!the_executor().is_compiler_gone.exchange(true)) finish_runnable_commands();
  });
  const auto ask = [&](cl_program built, auto... rest) {
    return cl().clGetProgramBuildInfo(built, device, rest...);
  };
  return {result == CL_SUCCESS ? program : nullptr,
          icd::query_text(ask, program.get(), CL_PROGRAM_BUILD_LOG)};
}

std::string binary_of(cl_program program) {
  std::size_t bytes = 0;
  check(cl().clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr),
        "measure a binary");
  std::string binary(bytes, '\0');
  char* first = binary.data();
  check(cl().clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof first,
                              static_cast<void*>(&first), nullptr),
        "give a binary");
  return binary;
}

std::shared_ptr<runnable> make_runnable(const std::shared_ptr<_cl_program>& program,
                                        const std::string& name) {
  auto made = std::make_shared<runnable>();
  cl_int result = CL_SUCCESS;
  made->program = program;
  made->kernel =
      share(cl().clCreateKernel(program.get(), name.c_str(), &result), cl().clReleaseKernel);
  check(result, "create a kernel");
  check(cl().clGetKernelWorkGroupInfo(made->kernel.get(), the_executor().device,
                                      CL_KERNEL_WORK_GROUP_SIZE, sizeof made->max_group_size,
                                      &made->max_group_size, nullptr),
        "give a kernel's limit");
  return made;
}

void execute(const launch& work) {
  if (the_executor().is_driver_gone)
    fail(error_kind::runtime, "the program is exiting, and the OpenCL driver has shut down");
  cl_command_queue queue = take_queue();
  {
    const std::scoped_lock lock(work.code->mutex);
    cl_kernel kernel = work.code->kernel.get();
    for (cl_uint index = 0; index < work.arguments.size(); ++index)
      check(set_argument(kernel, index, work.arguments[index]), "take an argument");
    check(cl().clEnqueueNDRangeKernel(queue, kernel, 3, work.offset.data(), work.global.data(),
                                      work.local.data(), 0, nullptr, nullptr),
          "launch a kernel");
  }
  check(cl().clFinish(queue), "run a kernel");
  const std::scoped_lock lock(the_executor().mutex);
  the_executor().idle_queues.push_back(queue);
}

}  // namespace spoke::ze_test
