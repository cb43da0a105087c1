// NVIDIA's driver leaks 720 bytes in each clEnqueueSVMMemFill. A program that fills often gets a
// kernel for it, which the others need not wait for the driver to build.
#pragma once

#include <cstddef>
#include <mutex>
#include <span>

#include "backends/opencl/native_context.hpp"

namespace spoke::opencl {

class nvidia_fills {
 public:
  explicit nvidia_fills(native_context& context) : context_(context) {}

  // False if the fill is left to the driver. The arguments suit clEnqueueSVMMemFill.
  bool enqueue(cl_command_queue queue, void* to, std::span<const std::byte> pattern,
               std::size_t bytes);

 private:
  void build();

  native_context& context_;
  std::mutex mutex_;
  std::size_t fills_ = 0;
  owned<cl_kernel> kernel_;
};

}  // namespace spoke::opencl
