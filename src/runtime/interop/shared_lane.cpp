#include "runtime/interop/shared_lane.hpp"

#include "runtime/command.hpp"
#include "runtime/interop/foreign_events.hpp"

namespace spoke::runtime {
namespace {

// Past this many, the oldest finished event is reused.
constexpr std::size_t kept_events = 256;

}  // namespace

backend::stream_interop* lane::interop() const {
  return dynamic_cast<backend::stream_interop*>(stream_.get());
}

foreign_events* lane::as_foreign_events() const {
  return origin_ == origin::events ? static_cast<foreign_events*>(stream_.get()) : nullptr;
}

bool lane::can_be_followed() const {
  return origin_ != origin::events || as_foreign_events()->can_be_followed();
}

ticket lane::follow(const lane& other, ticket point) {
  const foreign_events* earlier = other.as_foreign_events();
  if (earlier == nullptr) return stream_->follow(*other.stream_, point);
  ticket last = 0;
  for (const auto& each : earlier->events()) last = interop()->follow_event(*each);
  return last;
}

lane::sharing& lane::shared_state() {
  const std::lock_guard lock(errors_mutex_);
  if (!sharing_) sharing_ = std::make_unique<sharing>();
  return *sharing_;
}

backend::queue_handle lane::share() {
  if (interop() == nullptr) backend::refuse_handles("queues");
  const std::lock_guard lock(enqueue_mutex_);
  // A stream may change its queue when it first takes the time.
  if (!is_shared_.exchange(true) && profiles_) stream_->stamp();
  return interop()->share();
}

ticket lane::cover_foreign_work() {
  const std::lock_guard lock(enqueue_mutex_);
  const ticket last = interop()->cover_foreign_work();
  last_.store(last, std::memory_order_release);
  return last;
}

backend::handle lane::event_at(ticket point) {
  if (interop() == nullptr) backend::refuse_handles("events");
  if (is_abandoned_) return helper().event_at(0);
  sharing& state = shared_state();
  const std::lock_guard lock(state.mutex);
  auto found = state.events.find(point);
  if (found == state.events.end()) {
    std::unique_ptr<backend::native_event> finished;
    if (state.events.size() >= kept_events && reached(state.events.begin()->first))
      finished = std::move(state.events.extract(state.events.begin()).mapped());
    const std::lock_guard enqueueing(enqueue_mutex_);
    found = state.events.emplace(point, interop()->record(std::move(finished))).first;
  }
  interop_of(device_.owner).hand_out(backend::handle_kind::event, found->second->event_handle());
  return found->second->event_handle();
}

lane& lane::helper() {
  sharing& state = shared_state();
  const std::lock_guard lock(state.mutex);
  if (!state.helper)
    state.helper = make<lane>(*owner_, device_, user_function(), abi::properties());
  return *state.helper;
}

// A host task that lets go of its own queue cannot wait for itself.
void lane::abandon() {
  if (origin_ != origin::borrowed) return;
  if (command::current_task() == nullptr) wait_for_all();
  wait(cover_foreign_work());
  is_abandoned_ = true;
}

}  // namespace spoke::runtime
