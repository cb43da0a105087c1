// The driver's objects behind a stream. Freeing memory may wait for the whole device, so a context
// keeps these for its next stream.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "backends/opencl/kernel.hpp"

namespace spoke::opencl {

// The calls that enqueue are serialised.
class stream_resources {
 public:
  stream_resources(native_context& owner, memory& source, const device& target);
  ~stream_resources();
  stream_resources(const stream_resources&) = delete;
  stream_resources& operator=(const stream_resources&) = delete;

  // Profiling slows every command, so a stream moves to the second when it is first asked a time.
  cl_command_queue plain_queue();
  cl_command_queue profiling_queue();

  // The user's queue then serves as both.
  void adopt_queue(owned<cl_command_queue> queue, bool in_order);

  // A queue that the user has held is not kept for the next stream.
  void note_sharing() { is_shared_ = true; }
  void drop_shared_queues();

  // Later commands start after earlier ones, even in a queue of the user's that is out of order.
  void keep_order(cl_command_queue queue) const {
    if (!in_order_) context.cl.clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr);
  }

  spirv::working_memory prepare_launch(cl_command_queue queue, std::size_t scratch_bytes,
                                       bool may_fail);

  // Call it once a kernel that may fail is in the queue.
  void expect_failures() { log_may_have_changed_ = true; }

  // Appends what kernels have logged since the last call. One thread at a time. It waits for the
  // queue if the host cannot read the device's memory.
  void take_failures(cl_command_queue queue, std::vector<error>& errors);

  native_context& context;
  memory& allocator;
  const device& place;

 private:
  cl_command_queue plain_queue_ = nullptr;
  cl_command_queue profiling_queue_ = nullptr;
  bool is_shared_ = false;
  bool in_order_ = true;
  spirv::working_memory_store working_memory_;
  std::atomic<bool> log_may_have_changed_ = false;
};

}  // namespace spoke::opencl
