// Runs SPIR-V on an OpenCL CPU driver. Such a device can use any of the process's memory, so
// nothing else of Level Zero needs OpenCL. Call these without the driver's lock.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "backends/opencl/device_query.hpp"
#include "ze_test_driver/spirv_summary.hpp"

namespace spoke::ze_test {

// Finds the driver, preferring one with Intel's sub-groups. Throws if there is none.
void start_executor();
const opencl::device_query& executor_device();

// PoCL's do not count: they cannot diverge from each other, as a GPU's can.
bool has_sub_groups();

struct build_result {
  std::shared_ptr<_cl_program> program;  // null after a failure
  std::string log;
};

build_result build_program(std::string_view code, bool is_spirv, bool rounds_division);
std::string binary_of(cl_program program);

struct runnable {
  std::shared_ptr<_cl_program> program;
  std::shared_ptr<_cl_kernel> kernel;
  std::size_t max_group_size = 0;
  std::mutex mutex;  // a cl_kernel holds the arguments of its next launch
};

std::shared_ptr<runnable> make_runnable(const std::shared_ptr<_cl_program>& program,
                                        const std::string& name);

struct argument {
  parameter_kind kind = parameter_kind::value;
  std::string bytes;  // of the value or the pointer
  std::size_t local_bytes = 0;
};

struct launch {
  std::shared_ptr<runnable> code;
  std::vector<argument> arguments;
  std::array<std::size_t, 3> offset;
  std::array<std::size_t, 3> global;
  std::array<std::size_t, 3> local;
};

// Returns when the kernel has finished. Throws if it could not run.
void execute(const launch& work);

}  // namespace spoke::ze_test
