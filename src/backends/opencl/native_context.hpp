// A cl_context and all its command queues.
#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "backends/opencl/device.hpp"
#include "backends/opencl/driver.hpp"

namespace spoke::opencl {

// Thread-safe.
class native_context {
 public:
  // They are devices of one OpenCL platform. Without `adopted`, it makes a cl_context.
  native_context(std::span<backend::device* const> members, owned<cl_context> adopted);
  ~native_context() { forget_context(*this); }

  cl_context handle() const { return handle_.get(); }

  // OpenCL takes only the devices that a context was made with, so a sub-device that is not among
  // them works as its nearest ancestor that is.
  const device& member_for(const backend::device& wanted) const;

  // An in-order queue that lasts until it is dropped, or as long as the context.
  cl_command_queue add_queue(const device& owner, bool profiles);
  cl_command_queue add_queue(owned<cl_command_queue> adopted);
  void drop_queue(cl_command_queue idle);

  cl_int wait_for_all_queues();  // streams report the same failures

  const std::vector<device*> devices;
  const icd::platform& driver;
  const cl_icd_dispatch& cl;

 private:
  owned<cl_context> create_handle() const;

  owned<cl_context> handle_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<_cl_command_queue>> queues_;
};

}  // namespace spoke::opencl
