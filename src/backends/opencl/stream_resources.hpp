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
  cl_command_queue plain_queue() const { return plain_queue_; }
  cl_command_queue profiling_queue();

  working_memory prepare_launch(cl_command_queue queue, std::size_t scratch_bytes, bool may_fail);

  // Call it once a kernel that may fail is in the queue.
  void expect_failures() { log_may_have_changed_ = true; }

  // Appends what kernels have logged since the last call. One thread at a time. It waits for the
  // queue if the host cannot read the device's memory.
  void take_failures(cl_command_queue queue, std::vector<error>& errors);

  native_context& context;
  memory& allocator;
  const device& place;

 private:
  void* allocate(backend::memory_kind kind, std::size_t bytes);
  void clear(cl_command_queue queue, void* first, std::size_t bytes);
  void prepare_scratch(cl_command_queue queue, std::size_t bytes);
  void prepare_failure_log(cl_command_queue queue);

  cl_command_queue plain_queue_;
  cl_command_queue profiling_queue_ = nullptr;
  std::vector<void*> allocations_;  // kernels may still use scratch memory that was outgrown

  void* scratch_ = nullptr;
  std::size_t scratch_bytes_ = 0;
  bool scratch_is_zeroed_ = false;

  std::atomic<ptx_failure_log*> log_ = nullptr;
  std::atomic<bool> log_may_have_changed_ = false;
  std::uint64_t* last_failure_ = nullptr;
  std::uint64_t launch_number_ = 0;
};

}  // namespace spoke::opencl
