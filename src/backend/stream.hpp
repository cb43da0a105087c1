// An in-order sequence of work on one device.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/compile_request.hpp"
#include "support/error.hpp"

namespace spoke::backend {

// Code that is ready to run on one device. It outlives its launches.
class kernel {
 public:
  virtual ~kernel() = default;

  // What the driver compiled the code to. Empty if there is nothing to keep.
  virtual std::string driver_binary() const { return {}; }

  // The private memory that the driver gives each work-item.
  virtual std::uint64_t private_bytes() const { return 0; }

  std::uint64_t max_group_size = UINT64_MAX;  // the driver's own limit for this code
  std::string label;                          // the kernel's name in a trace
};

// Not empty, within the device's limits, and true to the kernel's variant.
struct launch {
  kernel* code = nullptr;
  std::span<const std::byte> closure;
  extent global_size{1, 1, 1};
  extent local_size{1, 1, 1};  // nd_range only
  std::size_t local_memory_bytes = 0;
  std::size_t scratch_bytes = 0;         // the stream provides it, with its first 128 bytes zero
  std::array<const void*, 4> results{};  // a hint: USM that is written once, at the end; or null

  // Will hold faster code for this launch, which a stream may run instead if it is there in time.
  const std::atomic<kernel*>* successor = nullptr;
};

// A position in a stream. Tickets grow, and 0 is always reached.
using ticket = std::uint64_t;

class timestamp {
 public:
  virtual ~timestamp() = default;

  // On std::chrono::steady_clock's scale. Waits until the stream has passed the stamp.
  virtual std::uint64_t nanoseconds() = 0;
};

// Each command starts after all earlier ones in the stream have finished, and finishes even if
// nobody waits. Enqueueing copies the closure or pattern. It may run the command at once, or wait
// while the backlog is long; a call that throws has enqueued nothing.
//
// The caller serialises the calls that enqueue. The others may come from any thread at any time.
// The destructor waits for all work.
class stream {
 public:
  virtual ~stream() = default;

  virtual ticket run(const launch& work) = 0;

  // Each side is memory of this context or ordinary host memory.
  virtual ticket copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual ticket fill(void* to, std::span<const std::byte> pattern, std::size_t count) = 0;

  // A hint that the device is about to use this memory.
  virtual ticket prefetch(const void* memory, std::size_t bytes) = 0;

  // Later commands also start after `position` in `other`, a stream of the same context. `other`
  // may be destroyed at any time after the call.
  virtual ticket follow(stream& other, ticket position) = 0;

  // Notes the time at which all earlier commands have finished. It may outlive the stream.
  virtual std::unique_ptr<timestamp> stamp() = 0;

  // Work that failed counts as finished. `wait` may also wait for later commands.
  virtual bool reached(ticket position) = 0;
  virtual void wait(ticket position) = 0;

  // The failures of finished work, each reported once.
  virtual std::vector<error> take_errors() = 0;
};

}  // namespace spoke::backend
