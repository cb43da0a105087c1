#include "backends/cuda/clock.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "support/host_clock.hpp"

namespace spoke::cuda {
namespace {

constexpr std::string_view action = "read the GPU's clock";
constexpr std::uint64_t anchor_lifetime_ns = 500'000'000;

unique_event record(context_handle context, stream_handle stream) {
  unique_event event = create_event(context, event_with_timing);
  check(driver.record_event(event.get(), stream), action);
  return event;
}

// The event finishes between two readings of the host's clock. The closest pair of a few is best.
clock_anchor measure_anchor(context_handle context, stream_handle stream) {
  clock_anchor best;
  std::uint64_t shortest = std::numeric_limits<std::uint64_t>::max();
  for (int attempt = 0; attempt < 4; ++attempt) {
    unique_event event = record(context, stream);
    const std::uint64_t before = host_nanoseconds();
    check(driver.wait_for_event(event.get()), action);
    const std::uint64_t after = host_nanoseconds();
    if (after - before >= shortest) continue;
    shortest = after - before;
    best = {std::move(event), before + shortest / 2};
  }
  return best;
}

class timestamp final : public backend::timestamp {
 public:
  timestamp(unique_event event, std::shared_ptr<const clock_anchor> anchor)
      : event_(std::move(event)), anchor_(std::move(anchor)) {}

  std::uint64_t nanoseconds() override {
    const context_scope scope(event_.get_deleter().owner);
    float milliseconds = 0;
    check(driver.wait_for_event(event_.get()), action);
    check(driver.get_elapsed_ms(&milliseconds, anchor_->event.get(), event_.get()), action);
    return anchor_->nanoseconds + std::llround(milliseconds * 1e6);
  }

 private:
  unique_event event_;
  std::shared_ptr<const clock_anchor> anchor_;
};

}  // namespace

std::shared_ptr<const clock_anchor> device_clock::anchor(context_handle context,
                                                         stream_handle stream, bool is_idle) {
  const std::scoped_lock lock(mutex_);
  if (!latest_ || (is_idle && host_nanoseconds() - latest_->nanoseconds > anchor_lifetime_ns))
    latest_ = std::make_shared<clock_anchor>(measure_anchor(context, stream));
  return latest_;
}

std::unique_ptr<backend::timestamp> enqueue_stamp(context_handle context, stream_handle stream,
                                                  std::shared_ptr<const clock_anchor> anchor) {
  return std::make_unique<timestamp>(record(context, stream), std::move(anchor));
}

}  // namespace spoke::cuda
