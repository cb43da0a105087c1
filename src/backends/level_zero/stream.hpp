// Commands in order on one channel. They signal no events: a marker, which is a barrier that does,
// is appended when somebody asks about a ticket.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "backends/level_zero/clock.hpp"
#include "backends/level_zero/context.hpp"

namespace spoke::level_zero {

class stream final : public backend::stream, public backend::stream_interop {
 public:
  using ticket = backend::ticket;

  explicit stream(std::unique_ptr<stream_resources> native);
  ~stream() override;

  ticket run(const backend::launch& work) override;
  ticket follow(backend::stream& other, ticket position) override;
  std::unique_ptr<backend::timestamp> stamp() override;
  bool reached(ticket position) override;
  void wait(ticket position) override;
  std::vector<error> take_errors() override;

  backend::queue_handle share() override;
  ticket cover_foreign_work() override;
  std::unique_ptr<backend::native_event> record(std::unique_ptr<backend::native_event>) override;

  // In transfers.cpp.
  ticket copy(void* to, const void* from, std::size_t bytes) override;
  ticket fill(void* to, std::span<const std::byte> pattern, std::size_t count) override;
  ticket prefetch(const void* memory, std::size_t bytes) override;

 private:
  struct marker {
    ticket position = 0;
    pooled_event event;
  };

  // What the driver uses until the stream reaches a position.
  struct loan {
    ticket until;
    pooled_event event;
    std::shared_ptr<void> memory;
  };

  // Calls `add(list)` to append one command, and gives it a ticket.
  template <typename Add>
  ticket append(const Add& add, loan lent = {}) {
    std::unique_lock lock(mutex_);
    add(native_->commands.open(false));
    start(std::move(lent));
    return issue(lock);
  }

  // These need `mutex_`. The marker is the first at or after `position`, and has no event if the
  // driver refused it.
  void start(loan lent);
  ticket issue(std::unique_lock<std::mutex>& lock);
  marker add_marker(ticket position);
  marker marker_for(ticket position);
  void poll_markers();
  void finish(ticket position, ze_result_t result);

  ticket copy_here(void* to, const void* from, std::size_t bytes, std::shared_ptr<void> lent = {});
  ticket fill_here(void* to, std::span<const std::byte> pattern, std::size_t count);
  ticket copy_through_host(void* to, device& writer, const void* from, device& reader,
                           std::size_t bytes);
  template <typename Enqueue>
  ticket carry_out_on(device& carrier, const Enqueue& enqueue);

  context& context_;
  std::unique_ptr<stream_resources> native_;
  stream_clock clock_;
  std::vector<std::unique_ptr<backend::stream>>
      helpers_;  // on devices whose memory is out of reach
  std::atomic<ticket> issued_ = 0;
  std::atomic<ticket> finished_ = 0;

  std::mutex mutex_;             // for the channel and what follows
  bool is_shared_ = false;       // the user may append at any time
  std::vector<marker> markers_;  // unfinished, in order
  std::vector<loan> loans_;      // in order
  std::vector<error> errors_;
};

}  // namespace spoke::level_zero
