#include "backends/opencl/program.hpp"

#include <algorithm>
#include <vector>

namespace spoke::opencl {
namespace {

owned<cl_program> create_program(native_context& context, const device& owner,
                                 program_source source, const std::string& code,
                                 std::string_view action) {
  const cl_icd_dispatch& cl = context.cl;
  if (source == program_source::compiler && !owner.takes_ptx()) {
    const auto from_il =
        cl.clCreateProgramWithIL != nullptr
            ? cl.clCreateProgramWithIL
            : context.driver.extension<clCreateProgramWithILKHR_fn>("clCreateProgramWithILKHR");
    return create(action, cl.clReleaseProgram, from_il, context.handle(), code.data(), code.size());
  }
  cl_device_id id = owner.id();
  const std::size_t bytes = code.size() + (owner.takes_ptx() ? 1 : 0);  // PTX ends with a zero
  const auto* binary = reinterpret_cast<const unsigned char*>(code.c_str());
  return create(action, cl.clReleaseProgram, cl.clCreateProgramWithBinary, context.handle(), 1U,
                &id, &bytes, &binary, nullptr);
}

template <typename T>
std::vector<T> program_list(const cl_icd_dispatch& cl, cl_program program, cl_program_info what) {
  std::size_t bytes = 0;
  if (cl.clGetProgramInfo(program, what, 0, nullptr, &bytes) != CL_SUCCESS) return {};
  std::vector<T> values(bytes / sizeof(T));
  if (cl.clGetProgramInfo(program, what, bytes, static_cast<void*>(values.data()), nullptr) !=
      CL_SUCCESS)
    return {};
  return values;
}

}  // namespace

std::string build_log(const device& owner, cl_program program) {
  const auto ask = owner.driver().cl.clGetProgramBuildInfo;
  std::size_t bytes = 0;
  if (ask(program, owner.id(), CL_PROGRAM_BUILD_LOG, 0, nullptr, &bytes) != CL_SUCCESS) return {};
  std::string log(bytes, '\0');
  ask(program, owner.id(), CL_PROGRAM_BUILD_LOG, bytes, log.data(), nullptr);
  log.resize(log.find_last_not_of(std::string_view("\0\n ", 3)) + 1);
  return log;
}

owned<cl_program> build_program(native_context& context, const device& owner, program_source source,
                                const std::string& code, std::string_view kernel_name) {
  const std::string action =
      fmt::format("build kernel '{}' for {}", kernel_name, owner.info().name);
  if (compilers_may_be_gone())
    fail(error_kind::build,
         "cannot {}: the program is exiting, and the OpenCL driver's compiler has shut down. "
         "Launch the kernel once before main returns.",
         action);
  owned<cl_program> program = create_program(context, owner, source, code, action);
  const char* options = !owner.takes_ptx() && owner.info().rounds_float_division
                            ? "-cl-fp32-correctly-rounded-divide-sqrt"
                            : "";
  cl_device_id id = owner.id();
  const cl_int result = context.cl.clBuildProgram(program.get(), 1, &id, options, nullptr, nullptr);
  note_build();
  if (result == CL_SUCCESS) return program;
  const std::string log = build_log(owner, program.get());
  fail(error_kind::build, "{}{}{}", describe(result, error_kind::build, action).what(),
       log.empty() ? "" : " Its log:\n", log);
}

// The driver answers for all the program's devices at once, and skips those with a null pointer.
std::string binary_of(const device& owner, cl_program program) {
  const cl_icd_dispatch& cl = owner.driver().cl;
  const auto devices = program_list<cl_device_id>(cl, program, CL_PROGRAM_DEVICES);
  const auto sizes = program_list<std::size_t>(cl, program, CL_PROGRAM_BINARY_SIZES);
  const std::size_t index = std::ranges::find(devices, owner.id()) - devices.begin();
  if (sizes.size() != devices.size() || index == devices.size()) return {};
  std::string binary(sizes[index], '\0');
  std::vector<char*> targets(devices.size());
  targets[index] = binary.data();
  if (cl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, targets.size() * sizeof(char*),
                          static_cast<void*>(targets.data()), nullptr) != CL_SUCCESS)
    return {};
  return binary;
}

}  // namespace spoke::opencl
