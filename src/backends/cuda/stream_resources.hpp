// The driver's objects behind a stream. Freeing memory waits for the whole GPU, so a context keeps
// these for its next stream.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "backends/cuda/clock.hpp"
#include "backends/cuda/device.hpp"
#include "backends/cuda/fill.hpp"
#include "backends/cuda/result_pages.hpp"
#include "backends/cuda/staging.hpp"
#include "support/ptx_entry.hpp"

namespace spoke::cuda {

// The calls that prepare a launch are serialised, and have the context current.
class stream_resources {
 public:
  explicit stream_resources(context_handle owner);

  context_handle context() const { return context_; }
  stream_handle stream() const { return current_; }
  event_handle marker() const { return marker_.get(); }
  event_handle handoff() const { return handoff_.get(); }

  // Each use of these resources starts with one of the two.
  void use_own_stream();
  void use_stream_of_user(stream_handle borrowed) { current_ = borrowed; }

  // A stream that the user has held is not kept for the next use.
  void note_sharing() { is_shared_ = true; }
  void drop_shared_stream();

  void* prepare_scratch(std::size_t bytes);

  // A kernel that fails may not leave the first bytes of scratch memory zero.
  void distrust_scratch() { scratch_is_zeroed_ = false; }

  void prepare_failure_log(ptx_frame& frame);

  // Appends what kernels have logged since the last call. One thread at a time.
  void take_failures(std::vector<error>& errors);

 private:
  unique_device_memory allocate(std::size_t bytes) const;

  context_handle context_;
  unique_stream own_stream_;
  stream_handle current_ = nullptr;
  bool is_shared_ = false;
  unique_event marker_;
  unique_event handoff_;

  std::vector<unique_device_memory> scratch_;  // the last is current; kernels may still use others
  std::size_t scratch_bytes_ = 0;
  bool scratch_is_zeroed_ = false;

  unique_host_memory log_memory_;
  std::atomic<ptx_failure_log*> log_ = nullptr;
  unique_device_memory last_failure_;
  std::uint64_t launch_number_ = 0;
};

// What a context's streams on one device share. Thread-safe.
class device_resources {
 public:
  // Without `adopted`, they are in the primary context.
  device_resources(device& gpu, context_handle adopted, result_pages& results)
      : owner(gpu), results(results), fills(gpu), adopted_(adopted) {}

  context_handle context() const {
    return adopted_ != nullptr ? adopted_ : owner.primary_context();
  }

  std::unique_ptr<stream_resources> borrow();
  void give_back(std::unique_ptr<stream_resources> idle);

  device& owner;
  result_pages& results;
  filler fills;
  stager large_copies;
  device_clock clock;

 private:
  context_handle adopted_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<stream_resources>> idle_;
};

}  // namespace spoke::cuda
