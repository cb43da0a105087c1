#include "backends/level_zero/clock.hpp"

#include <algorithm>
#include <cmath>

#include "support/host_clock.hpp"

namespace spoke::level_zero {
namespace {

constexpr std::string_view action = "read the device's clock";
constexpr std::uint64_t idle_anchor_lifetime_ns = 500'000'000;

// The driver's host clock may not be the steady one, so that is read around the call instead.
// The thread may be interrupted in between, so the closest pair of a few is taken.
stream_clock::reading compare_clocks(const device& owner) {
  stream_clock::reading best;
  std::uint64_t shortest = UINT64_MAX;
  for (int attempt = 0; attempt < 4; ++attempt) {
    std::uint64_t unused = 0;
    std::uint64_t ticks = 0;
    const std::uint64_t before = host_nanoseconds();
    check(ze.DeviceGetGlobalTimestamps(owner.handle(), &unused, &ticks), action);
    const std::uint64_t taken = host_nanoseconds() - before;
    if (taken >= shortest) continue;
    shortest = taken;
    best = {before + taken / 2, ticks};
  }
  return best;
}

class timestamp final : public backend::timestamp {
 public:
  timestamp(const device_facts& clock, stream_clock::reading anchor, pooled_event written)
      : clock_(clock), anchor_(anchor), written_(std::move(written)) {}

  std::uint64_t nanoseconds() override {
    check(ze.EventHostSynchronize(written_.get(), forever), action);
    const std::uint64_t ticks = (*written_.ticks() - anchor_.ticks) & clock_.tick_mask;
    return anchor_.host_nanoseconds +
           std::llround(static_cast<double>(ticks) * clock_.nanoseconds_per_tick);
  }

 private:
  const device_facts& clock_;
  stream_clock::reading anchor_;
  pooled_event written_;
};

}  // namespace

std::unique_ptr<backend::timestamp> stream_clock::stamp(pooled_event written, bool is_idle) {
  const device_facts& clock = device_.facts();
  // The counter may wrap around within minutes, so even a busy stream needs a new anchor in time.
  const double period = static_cast<double>(clock.tick_mask) * clock.nanoseconds_per_tick;
  const std::uint64_t age = host_nanoseconds() - anchor_.host_nanoseconds;
  if (anchor_.host_nanoseconds == 0 || (is_idle && age > idle_anchor_lifetime_ns) ||
      static_cast<double>(age) > period / 8)
    anchor_ = compare_clocks(device_);
  return std::make_unique<timestamp>(clock, anchor_, std::move(written));
}

}  // namespace spoke::level_zero
