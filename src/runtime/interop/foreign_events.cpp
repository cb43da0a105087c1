#include "runtime/interop/foreign_events.hpp"

#include <algorithm>
#include <utility>

namespace spoke::runtime {

bool foreign_events::can_be_followed() const {
  return std::ranges::all_of(events_, [](const auto& each) { return each->can_be_followed(); });
}

std::uint64_t foreign_events::time_of(abi::event_time which) {
  wait(all_reached);
  std::vector<std::uint64_t> found;
  for (const auto& each : events_)
    if (const auto times = each->times())
      found.push_back((*times)[static_cast<std::size_t>(which)]);
  if (found.empty())
    fail(error_kind::invalid,
         "the driver gives no times for this native event. Only a cl_event from a queue with "
         "CL_QUEUE_PROFILING_ENABLE has them.");
  return which == abi::event_time::end ? std::ranges::max(found) : std::ranges::min(found);
}

// Once they have been reached, the driver is not asked again: the user may reset or destroy them.
bool foreign_events::advance(bool waits) {
  if (is_reached_) return true;
  std::vector<error> failures;
  for (const auto& each : events_) {
    try {
      if (waits)
        each->wait();
      else if (!each->reached())
        return false;
    } catch (const error& failure) {
      failures.push_back(failure);
    }
  }
  const std::lock_guard lock(mutex_);
  if (!is_reached_.exchange(true)) errors_ = std::move(failures);
  return true;
}

bool foreign_events::reached(ticket position) { return position == 0 || advance(false); }

void foreign_events::wait(ticket position) {
  if (position != 0) advance(true);
}

std::vector<error> foreign_events::take_errors() {
  const std::lock_guard lock(mutex_);
  return std::exchange(errors_, {});
}

}  // namespace spoke::runtime
