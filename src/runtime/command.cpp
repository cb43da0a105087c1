#include "runtime/command.hpp"

#include <algorithm>
#include <optional>

#include "runtime/errors.hpp"
#include "runtime/graph.hpp"
#include "runtime/host_threads.hpp"
#include "runtime/trace/trace_file.hpp"
#include "support/host_clock.hpp"

namespace spoke::runtime {
namespace {

thread_local const command* running_task = nullptr;
thread_local bool in_task_destructor = false;

}  // namespace

command::command(kind what, lane* owner) : lane_(owner), kind_(what) {
  if (what == kind::host_access) thread_ = std::this_thread::get_id();
  if (owner != nullptr && owner->profiles()) {
    profile_ = std::make_unique<profile>();
    profile_->submitted = host_nanoseconds();
  }
}

command::~command() {
  // Its stamps belong to a driver that cannot take them back.
  if (profile_ && lane_->device().owner.is_lost_to_fork) std::construct_at(&profile_);
}

bool command::reached(ticket) {
  const stage current = current_stage();
  return current == stage::done || (current == stage::issued && lane_->reached(ticket_));
}

void command::wait(ticket) {
  if (!left_the_runtime()) graph::wait_for_stage(*this, stage::issued);
  if (current_stage() == stage::issued) lane_->wait(ticket_);
}

std::uint64_t command::time_of(abi::event_time which) {
  if (which == abi::event_time::submit) return profile_->submitted;
  const stage needed = which == abi::event_time::start ? stage::running : stage::issued;
  if (current_stage() < needed) graph::wait_for_stage(*this, needed);
  // A device's clock is only matched to the host's, so put the times in order.
  const stamps& on_device = profile_->on_device;
  const std::uint64_t start = std::max(
      profile_->submitted, on_device.start ? on_device.start->nanoseconds() : profile_->started);
  if (which == abi::event_time::start) return start;
  return std::max(start, on_device.end ? on_device.end->nanoseconds() : profile_->ended);
}

const command* command::current_task() { return running_task; }

bool command::destroying_task() { return in_task_destructor; }

void command::own_borrowed_bytes() {
  if (std::span<const std::byte>* borrowed = borrowed_bytes(work)) {
    owned_bytes_.assign(borrowed->begin(), borrowed->end());
    *borrowed = owned_bytes_;
  }
}

void command::will_read_result_of(const position& writer) {
  command* other = writer.source ? writer.source->as_command() : nullptr;
  if (other != nullptr && (!other->left_the_runtime() || other->loss_)) inputs_.emplace_back(other);
}

void command::inherit_loss() {
  for (const ref<command>& each : inputs_)
    if (each->loss_) loss_ = each->loss_;
  inputs_.clear();
}

void command::report_loss() {
  if (!has_reader) lane_->add_error(to_sycl_exception(*loss_, &lane_->owner()));
}

// Later commands depend on this one alone, though its stream may have refused to follow the others.
void command::fall_behind_dependencies() {
  for (const position& earlier : follows_) earlier.wait();
  ticket_ = lane_->last_ticket();
}

// One that is not run still takes its place in the stream, so that others can follow it.
void command::issue() noexcept {
  if (loss_) work = {};
  try {
    ticket_ = task && !loss_
                  ? issue_native_work()
                  : lane_->issue(work, follows_, profile_ ? &profile_->on_device : nullptr);
  } catch (const error& failure) {
    if (is_transfer)
      loss_ = std::make_shared<error>(
          failure.kind(),
          fmt::format("a buffer's contents could not be copied, so they are not available and "
                      "commands that read them do not run: {}",
                      failure.what()));
    else
      lane_->add_error(to_sycl_exception(failure, &lane_->owner()));
    fall_behind_dependencies();
  } catch (...) {
    lane_->add_error(std::current_exception());
    fall_behind_dependencies();
  }
  if (loss_) report_loss();
  owned_bytes_ = std::vector<std::byte>();
  task = {};
}

// The task runs with the stream unlocked, because it may ask for the stream's handle.
ticket command::issue_native_work() {
  stamps before;
  lane_->issue({}, follows_, profile_ ? &before : nullptr);
  const command* outer = std::exchange(running_task, this);
  try {
    task(nullptr);
  } catch (...) {
    lane_->add_error(current_sycl_exception(&lane_->owner()));
  }
  running_task = outer;
  const ticket last = lane_->cover_foreign_work();
  if (!profile_) return last;
  lane_->issue({}, {}, &profile_->on_device);
  profile_->on_device.start = std::move(before.start);
  return last;
}

void command::begin_task() noexcept {
  if (profile_) profile_->started = host_nanoseconds();
  stage_.store(stage::running, std::memory_order_release);
}

// The task is destroyed before it counts as finished, so that a wait also covers its captures.
void command::run_task() noexcept {
  running_task = this;
  std::optional<long_wait> for_user;
  if (task) for_user.emplace();
  const std::uint64_t traced_from = task && trace::is_on() ? host_nanoseconds() : 0;
  try {
    if (loss_)
      report_loss();
    else if (task)
      task(nullptr);
  } catch (...) {
    lane_->add_error(std::current_exception());
  }
  if (traced_from != 0) trace::add({"host task", "host task", traced_from});
  if (profile_) profile_->ended = host_nanoseconds();
  in_task_destructor = true;
  task = {};
  kept = {};
  in_task_destructor = false;
  running_task = nullptr;
}

}  // namespace spoke::runtime
