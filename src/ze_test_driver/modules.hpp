// Modules, and the launches of their kernels.
#pragma once

#include "ze_test_driver/devices.hpp"
#include "ze_test_driver/engine.hpp"
#include "ze_test_driver/executor.hpp"

namespace spoke::ze_test {

struct code_module : object {
  static constexpr const char* name = "module";
  using handle_type = ze_module_handle_t;

  std::shared_ptr<device> target;
  std::string spirv;
  spirv_summary summary;
  std::shared_ptr<_cl_program> program;
};

// With the kernel's arguments and group size as they are now.
command launch_command(ze_kernel_handle_t code, const ze_group_count_t& groups, const object& scope,
                       const device& target);

}  // namespace spoke::ze_test
