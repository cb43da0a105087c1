// A cl_kernel of the user's, which takes a list of arguments.
#pragma once

#include "backend/arguments.hpp"
#include "backends/opencl/handles.hpp"
#include "backends/opencl/memory.hpp"

namespace spoke::opencl {

class native_kernel final : public backend::native_kernel {
 public:
  native_kernel(const cl_icd_dispatch& cl, memory& reachable, owned<cl_kernel> kernel);

  backend::handle kernel_handle() const override { return to_handle(get()); }
  limits limits_on(const backend::device& target) const override;
  cl_kernel get() const { return kernel_.get(); }

  // Thread-safe.
  void enqueue(cl_command_queue queue, const device& target, const backend::launch& work);

 private:
  cl_int set_argument(const backend::packed_argument& argument, const std::byte* closure);

  const cl_icd_dispatch& cl_;
  memory& memory_;
  owned<cl_kernel> kernel_;
  std::uint64_t memory_seen_ = 0;
};

}  // namespace spoke::opencl
