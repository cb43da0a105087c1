// A module that Spoke compiled, and the way that a launch reaches its entry.
#pragma once

#include <mutex>
#include <string>

#include "backend/interop.hpp"
#include "backends/level_zero/device.hpp"
#include "backends/spirv/working_memory.hpp"

namespace spoke::level_zero {

// Throws `build` with the driver's log.
held_module build_module(ze_context_handle_t context, const device& owner,
                         ze_module_format_t format, const std::string& code,
                         std::string_view kernel_name);

// It may follow pointers into any of the context's memory.
held_kernel create_kernel(ze_module_handle_t module, const char* name, std::string_view action);
void allow_indirect_access(ze_kernel_handle_t kernel, std::string_view action);

ze_kernel_properties_t properties_of(ze_kernel_handle_t kernel, std::string_view action);

// `global` is a multiple of `local`. Throws `nd_range` if the device cannot run so many groups.
void append_launch(ze_command_list_handle_t list, const device& target, ze_kernel_handle_t kernel,
                   const std::string& name, const extent& global, const extent& local);

class kernel final : public backend::kernel, public backend::kernel_interop {
 public:
  kernel(const device& owner, held_module module, const compile_request& request,
         const kernel_properties& properties);

  std::string driver_binary() const override;
  std::uint64_t private_bytes() const override;
  backend::handle program_handle() const override { return to_number(module_.get()); }
  backend::handle kernel_handle() const override { return to_number(handle_.get()); }

  bool may_fail() const { return properties_.may_fail != 0; }

  // Thread-safe. `target` is the kernel's device or one of its sub-devices.
  void append(ze_command_list_handle_t list, const device& target, const backend::launch& work,
              const spirv::working_memory& given);

 private:
  void set_argument(std::uint32_t index, std::size_t bytes, const void* value);

  std::string name_;
  kernel_variant variant_;
  kernel_properties properties_;
  held_module module_;

  std::mutex mutex_;  // for what follows: a kernel holds the arguments of its next launch
  held_kernel handle_;
  std::string closure_;  // padded to the size of its parameter
};

}  // namespace spoke::level_zero
