// The user's native events, as a stream that takes no work. As the stream of a lane, it lets events
// and dependencies treat them like any other position.
#pragma once

#include <atomic>
#include <mutex>

#include <sycl/abi/commands.hpp>

#include "backend/interop.hpp"

namespace spoke::runtime {

class foreign_events final : public backend::stream {
 public:
  using ticket = backend::ticket;
  using event_list = std::vector<std::unique_ptr<backend::native_event>>;

  // Not the first ticket, or the events would count as running from the start.
  static constexpr ticket all_reached = 2;

  explicit foreign_events(event_list events) : events_(std::move(events)) {}

  const event_list& events() const { return events_; }
  bool can_be_followed() const;

  // From the earliest submission and start to the latest end. Waits for them.
  std::uint64_t time_of(abi::event_time which);

  bool reached(ticket position) override;
  void wait(ticket position) override;
  std::vector<error> take_errors() override;

  ticket run(const backend::launch&) override { refuse(); }
  ticket copy(void*, const void*, std::size_t) override { refuse(); }
  ticket fill(void*, std::span<const std::byte>, std::size_t) override { refuse(); }
  ticket prefetch(const void*, std::size_t) override { refuse(); }
  ticket follow(stream&, ticket) override { refuse(); }
  std::unique_ptr<backend::timestamp> stamp() override { refuse(); }

 private:
  [[noreturn]] static void refuse() { fail(error_kind::invalid, "a native event takes no work."); }
  bool advance(bool waits);

  event_list events_;
  std::atomic<bool> is_reached_ = false;
  std::mutex mutex_;
  std::vector<error> errors_;
};

}  // namespace spoke::runtime
