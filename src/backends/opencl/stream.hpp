// An in-order command queue. Commands get no events: a marker is enqueued when somebody asks about
// a ticket.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "backend/interop.hpp"
#include "backends/opencl/clock.hpp"
#include "backends/opencl/stream_resources.hpp"

namespace spoke::opencl {

class context;

class stream final : public backend::stream, public backend::stream_interop {
 public:
  using ticket = backend::ticket;

  stream(context& owner, std::unique_ptr<stream_resources> native);
  ~stream() override;

  ticket run(const backend::launch& work) override;
  ticket copy(void* to, const void* from, std::size_t bytes) override;
  ticket fill(void* to, std::span<const std::byte> pattern, std::size_t count) override;
  ticket prefetch(const void* memory, std::size_t bytes) override;
  ticket follow(backend::stream& other, ticket position) override;
  std::unique_ptr<backend::timestamp> stamp() override;
  bool reached(ticket position) override;
  void wait(ticket position) override;
  std::vector<error> take_errors() override;

  // In stream_interop.cpp.
  backend::queue_handle share() override;
  ticket cover_foreign_work() override { return submit(); }
  std::unique_ptr<backend::native_event> record(
      std::unique_ptr<backend::native_event> finished) override;
  ticket read(void* to, backend::native_memory& from, std::size_t offset,
              std::size_t bytes) override;
  ticket write(backend::native_memory& to, std::size_t offset, const void* from,
               std::size_t bytes) override;

 private:
  struct marker {
    ticket position;
    std::shared_ptr<_cl_event> event;
  };

  // Starts what was just enqueued, and gives it a ticket.
  ticket submit();
  void limit_backlog(ticket latest);

  // These need `mutex_`. The marker is the first at or after `position`, and has no event if the
  // driver refused it.
  marker marker_for(ticket position);
  void poll_markers();
  void finish(ticket position, cl_int result);

  context& context_;
  std::unique_ptr<stream_resources> native_;
  const cl_icd_dispatch& cl_;
  std::atomic<cl_command_queue> queue_;
  queue_clock clock_;
  std::atomic<ticket> issued_ = 0;
  std::atomic<ticket> finished_ = 0;

  std::mutex mutex_;            // for what follows
  std::deque<marker> markers_;  // unfinished, in order
  std::vector<error> errors_;

  std::mutex log_mutex_;
};

}  // namespace spoke::opencl
