// Events, memory, modules and kernels that pass between Spoke and other users of the driver.
#pragma once

#include <memory>

#include "backend/interop.hpp"
#include "backends/level_zero/device.hpp"
#include "backends/level_zero/event_pool.hpp"

namespace spoke::level_zero {

std::unique_ptr<backend::native_event> make_native_event(backend::foreign event);
std::unique_ptr<backend::native_event> make_native_event(pooled_event event);

// `home` is null for host memory.
std::unique_ptr<backend::native_memory> make_native_memory(held_memory memory, std::size_t bytes,
                                                           device* home);

std::unique_ptr<backend::native_program> make_native_program(backend::foreign module);

class native_kernel final : public backend::native_kernel {
 public:
  explicit native_kernel(backend::foreign kernel);
  native_kernel(const backend::native_program& program, const std::string& entry);

  backend::handle kernel_handle() const override { return to_number(kernel_.get()); }
  limits limits_on(const backend::device& target) const override;

  // Thread-safe.
  void append(ze_command_list_handle_t list, const device& target, const backend::launch& work);

 private:
  void describe_kernel();
  void set_arguments(std::span<const std::byte> closure);
  extent choose_groups(const extent& global) const;

  held_kernel kernel_;
  ze_kernel_properties_t properties_{};
  bool has_offset_ = false;
};

}  // namespace spoke::level_zero
