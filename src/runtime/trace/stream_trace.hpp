// Puts the work of one stream in the trace: when it was submitted, and when the device ran it.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "backend/device.hpp"
#include "runtime/device_work.hpp"
#include "runtime/trace/trace_file.hpp"

namespace spoke::runtime {

class stream_trace {
 public:
  // Null unless a trace is being written.
  static std::unique_ptr<stream_trace> create(const backend::device& device);

  explicit stream_trace(const backend::device& device);
  stream_trace(const stream_trace&) = delete;
  ~stream_trace();

  // As `runtime::enqueue`, and serialised in the same way.
  void enqueue(backend::stream& stream, const device_work& work, backend::ticket& last);

  // Waits for the work that is not yet in the trace, and adds it.
  void collect_all();

  bool needs_driver() const { return needs_driver_; }
  void forget_after_fork();

 private:
  struct unfinished {
    trace::event event;
    backend::ticket position;
    std::unique_ptr<backend::timestamp> start;
    std::unique_ptr<backend::timestamp> end;
  };

  void collect_oldest();

  const backend::device& device_;
  bool needs_driver_;
  std::uint64_t row_ = 0;  // added with the first work
  std::mutex mutex_;
  std::deque<unfinished> unfinished_;
};

}  // namespace spoke::runtime
