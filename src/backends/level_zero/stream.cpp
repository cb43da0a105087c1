#include "backends/level_zero/stream.hpp"

#include <algorithm>
#include <typeinfo>
#include <utility>

#include "backends/level_zero/kernel.hpp"
#include "backends/level_zero/native_objects.hpp"
#include "support/failure_log.hpp"

namespace spoke::level_zero {
namespace {

// Drivers queue without limit, so a submitter may run one to two such batches ahead.
constexpr backend::ticket batch_size = 4096;

}  // namespace

stream::stream(std::unique_ptr<stream_resources> native)
    : context_(native->owner), native_(std::move(native)), clock_(native_->place) {}

stream::~stream() {
  // The user's own commands must also finish before their list is destroyed.
  // So must a barrier that no ticket covers.
  const channel& commands = native_->commands;
  const bool has_more = commands.is_owned() && (is_shared_ || commands.has_stray_barrier());
  wait(has_more ? cover_foreign_work() : issued_.load());
  loans_.clear();
  // The next stream gets neither these errors, nor a list that has failed or that the user holds.
  if (take_errors().empty() && !is_shared_) context_.give_back(std::move(native_));
}

void stream::start(loan lent) {
  const ticket next = issued_ + 1;
  if (std::shared_ptr<void> list = native_->commands.close())
    loans_.push_back({next, {}, std::move(list)});
  lent.until = next;
  if (lent.event || lent.memory) loans_.push_back(std::move(lent));
}

stream::ticket stream::issue(std::unique_lock<std::mutex>& lock) {
  const ticket next = ++issued_;
  // No thread that only waits may append to a list while the user might, so there all have markers.
  if (!is_shared_ && next % batch_size != 0) return next;
  marker_for(next);
  poll_markers();
  lock.unlock();
  if (next % batch_size == 0) wait(next - batch_size);
  return next;
}

stream::marker stream::add_marker(ticket position) {
  pooled_event event = context_.events().take();
  check(ze.CommandListAppendBarrier(native_->commands.open(true), event.get(), 0, nullptr),
        "wait for the work on a device", error_kind::kernel);
  if (std::shared_ptr<void> list = native_->commands.close())
    loans_.push_back({position, {}, std::move(list)});
  return markers_.emplace_back(position, std::move(event));
}

stream::marker stream::marker_for(ticket position) {
  const auto found = std::ranges::lower_bound(markers_, position, {}, &marker::position);
  if (found != markers_.end()) return *found;
  // Without a marker nothing can wait for the work, so it is given up only if the driver insists.
  for (int attempts_left = 3;;) try {
      return add_marker(issued_);
    } catch (const error& failure) {
      if (--attempts_left != 0) continue;
      errors_.push_back(failure);
      finished_ = issued_.load();  // failed work counts as finished
      return {};
    }
}

void stream::poll_markers() {
  while (!markers_.empty()) {
    const ze_result_t result = ze.EventQueryStatus(markers_.front().event.get());
    if (result == ZE_RESULT_NOT_READY) return;
    // The question may have failed, and not the work.
    if (result != ZE_RESULT_SUCCESS) ze.EventHostSynchronize(markers_.front().event.get(), forever);
    finish(markers_.front().position, result);
  }
}

void stream::finish(ticket position, ze_result_t result) {
  markers_.erase(markers_.begin(),
                 std::ranges::upper_bound(markers_, position, {}, &marker::position));
  loans_.erase(loans_.begin(), std::ranges::upper_bound(loans_, position, {}, &loan::until));
  if (position <= finished_) return;
  if (result != ZE_RESULT_SUCCESS)
    errors_.push_back(
        describe(result, error_kind::kernel, "finish the work on " + native_->place.info().name));
  finished_ = position;
}

stream::ticket stream::run(const backend::launch& work) {
  device& place = native_->place;
  if (typeid(*work.code) != typeid(kernel)) [[unlikely]]
    return append(
        [&](auto list) { static_cast<native_kernel&>(*work.code).append(list, place, work); });

  auto& code = static_cast<kernel&>(*work.code);
  const spirv::working_memory given = native_->memory.prepare_launch(
      work.scratch_bytes, code.may_fail(),
      [&](backend::memory_kind kind, std::size_t bytes) {
        return context_.allocate(kind == backend::memory_kind::host ? nullptr : &place, kind, bytes,
                                 abi::builtin_memory_alignment);
      },
      [&](void* first, std::size_t bytes) {
        constexpr std::byte zero[1] = {};
        fill_here(first, zero, bytes);
      });
  return append([&](auto list) { code.append(list, place, work, given); });
}

stream::ticket stream::follow(backend::stream& other, ticket position) {
  auto& leader = static_cast<stream&>(other);
  if (&leader == this) return issued_;
  std::unique_lock lock(leader.mutex_);
  leader.poll_markers();
  const marker after = position > leader.finished_ ? leader.marker_for(position) : marker{};
  lock.unlock();
  if (!after.event) return issued_;
  ze_event_handle_t event = after.event.get();
  return append(
      [&](auto list) {
        check(ze.CommandListAppendBarrier(list, nullptr, 1, &event),
              "order one queue after another");
      },
      {0, after.event, {}});
}

std::unique_ptr<backend::timestamp> stream::stamp() {
  const pooled_event written = context_.events().take();
  std::unique_lock lock(mutex_);
  poll_markers();
  auto made = clock_.stamp(written, finished_ == issued_);
  check(ze.CommandListAppendWriteGlobalTimestamp(native_->commands.open(false), written.ticks(),
                                                 written.get(), 0, nullptr),
        "read the device's clock");
  start({});
  markers_.push_back({issued_ + 1, written});
  issue(lock);
  return made;
}

bool stream::reached(ticket position) {
  if (position <= finished_) return true;
  const std::scoped_lock lock(mutex_);
  poll_markers();
  if (position > finished_) marker_for(position);
  return position <= finished_;
}

void stream::wait(ticket position) {
  if (position <= finished_) return;
  std::unique_lock lock(mutex_);
  if (position <= finished_) return;
  const marker awaited = marker_for(position);
  if (!awaited.event) return;
  lock.unlock();
  const ze_result_t result = ze.EventHostSynchronize(awaited.event.get(), forever);
  lock.lock();
  finish(awaited.position, result);
}

std::vector<error> stream::take_errors() {
  const std::scoped_lock lock(mutex_);
  if (ptx_failure_log* log = native_->memory.failure_log()) take_logged_failures(*log, errors_);
  return std::exchange(errors_, {});
}

backend::queue_handle stream::share() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(is_shared_, true) && finished_ != issued_) marker_for(issued_);
  return native_->commands.handle();
}

stream::ticket stream::cover_foreign_work() {
  std::unique_lock lock(mutex_);
  return issue(lock);
}

std::unique_ptr<backend::native_event> stream::record(std::unique_ptr<backend::native_event>) {
  std::unique_lock lock(mutex_);
  pooled_event event = add_marker(issued_ + 1).event;
  issue(lock);
  return make_native_event(std::move(event));
}

}  // namespace spoke::level_zero
