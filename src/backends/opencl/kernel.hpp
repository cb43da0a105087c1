// A built kernel, and the way that a launch reaches its entry.
#pragma once

#include <mutex>
#include <string>

#include "backend/interop.hpp"
#include "backends/opencl/handles.hpp"
#include "backends/opencl/memory.hpp"
#include "backends/spirv/range_shape.hpp"
#include "backends/spirv/working_memory.hpp"

namespace spoke::opencl {

class kernel final : public backend::kernel, public backend::kernel_interop {
 public:
  kernel(const device& owner, memory& reachable, owned<cl_program> program,
         const compile_request& request, const kernel_properties& properties);

  std::string driver_binary() const override;
  std::uint64_t private_bytes() const override;
  backend::handle program_handle() const override { return to_handle(program_.get()); }
  backend::handle kernel_handle() const override { return to_handle(handle_.get()); }

  bool may_fail() const { return properties_.may_fail != 0; }

  // Thread-safe.
  void enqueue(cl_command_queue queue, const backend::launch& work,
               const spirv::working_memory& given);

 private:
  void enqueue_spirv(cl_command_queue queue, const backend::launch& work,
                     const spirv::working_memory& given);
  void enqueue_ptx(cl_command_queue queue, const backend::launch& work,
                   const spirv::working_memory& given);
  void set_argument(cl_uint index, std::size_t bytes, const void* value);
  void start(cl_command_queue queue, const spirv::work_sizes& sizes);
  void check_launch(cl_int result) const;

  const device& device_;
  const cl_icd_dispatch& cl_;
  memory& memory_;
  std::string name_;
  kernel_variant variant_;
  kernel_properties properties_;
  owned<cl_program> program_;

  std::mutex mutex_;  // for what follows: a cl_kernel holds the arguments of its next launch
  owned<cl_kernel> handle_;
  std::string closure_;  // padded to the size of its parameter
  std::uint64_t memory_seen_ = 0;
};

}  // namespace spoke::opencl
