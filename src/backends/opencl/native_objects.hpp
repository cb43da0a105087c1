// Events and programs that the user can hold too.
#pragma once

#include "backends/opencl/device.hpp"
#include "backends/opencl/handles.hpp"

namespace spoke::opencl {

// Only a user event may be signalled.
class native_event final : public backend::host_event {
 public:
  native_event(const cl_icd_dispatch& cl, owned<cl_event> event)
      : cl_(cl), event_(std::move(event)) {}

  backend::handle event_handle() const override { return to_handle(event_.get()); }
  bool reached() override;
  void wait() override;
  std::optional<std::array<std::uint64_t, 3>> times() override;
  void signal() noexcept override { cl_.clSetUserEventStatus(event_.get(), CL_COMPLETE); }

 private:
  const cl_icd_dispatch& cl_;
  owned<cl_event> event_;
};

class native_program final : public backend::native_program {
 public:
  native_program(const cl_icd_dispatch& cl, owned<cl_program> program)
      : cl_(cl), program_(std::move(program)) {}

  backend::handle program_handle() const override { return to_handle(get()); }
  backend::program_state state() const override;
  std::vector<std::string> kernel_names() const override;
  bool runs_on(const backend::device& target) const override;
  cl_program get() const { return program_.get(); }

 private:
  backend::program_state state_on(cl_device_id id) const;

  const cl_icd_dispatch& cl_;
  owned<cl_program> program_;
};

}  // namespace spoke::opencl
