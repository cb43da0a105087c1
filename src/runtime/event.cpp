// An event is a position in a lane, or a command.
#include "runtime/adopted_handles.hpp"
#include "runtime/errors.hpp"
#include "runtime/forked_child.hpp"
#include "runtime/graph.hpp"
#include "runtime/interop/foreign_events.hpp"

namespace spoke::abi {
namespace {

using runtime::as;
using runtime::at_boundary;
using runtime::command;
using runtime::lane;

command* command_of(event which) {
  return which.source != nullptr ? as<runtime::timeline>(which.source).as_command() : nullptr;
}

lane* lane_of(event which) {
  const command* node = command_of(which);
  return node != nullptr ? node->owner() : static_cast<lane*>(which.source);
}

// Work counts as running once all before it in its stream has finished.
event_status status_in(lane& stream, runtime::ticket point) {
  if (stream.reached(point)) return event_status::complete;
  return stream.reached(point - 1) ? event_status::running : event_status::submitted;
}

}  // namespace

event new_finished_event() noexcept {
  static std::atomic<std::uint64_t> count{0};
  return {nullptr, count.fetch_add(1, std::memory_order_relaxed) + 1};
}

void wait_for_event(event which) {
  if (which.source == nullptr) return;
  at_boundary([&] {
    if (const lane* owner = lane_of(which)) runtime::require_driver(owner->device().owner);
    if (const command* node = command_of(which)) runtime::graph::refuse_endless_wait(*node);
    as<runtime::timeline>(which.source).wait(which.ticket);
    runtime::leave_handles_to_user();
  });
}

void report_errors_of_event(event which) {
  lane* owner = lane_of(which);
  if (owner == nullptr) return;
  at_boundary([&] {
    for (const runtime::ref<lane>& earlier : owner->upstream_lanes()) earlier->report_errors();
    owner->report_errors();
  });
}

event_status status_of(event which) {
  if (which.source == nullptr) return event_status::complete;
  return at_boundary([&] {
    const command* node = command_of(which);
    if (node == nullptr) return status_in(*lane_of(which), which.ticket);
    const command::stage stage = node->current_stage();
    if (stage == command::stage::issued) return status_in(*node->owner(), node->issued_ticket());
    if (stage == command::stage::held) return event_status::submitted;
    return stage == command::stage::running ? event_status::running : event_status::complete;
  });
}

std::uint64_t time_of(event which, event_time time) {
  return at_boundary([&] {
    if (const lane* owner = lane_of(which))
      if (runtime::foreign_events* adopted = owner->as_foreign_events())
        return adopted->time_of(time);
    command* node = command_of(which);
    if (node == nullptr || !node->owner()->profiles())
      fail(error_kind::invalid,
           "this event has no profiling information. Construct its queue with "
           "property::queue::enable_profiling.");
    runtime::require_driver(node->owner()->device().owner);
    return node->time_of(time);
  });
}

device* device_of(event which) noexcept {
  const lane* owner = lane_of(which);
  return owner != nullptr ? &owner->device() : nullptr;
}

void visit_wait_list(event which, void (*visit)(void*, event), void* visitor) {
  if (const command* node = command_of(which)) {
    for (const runtime::position& earlier : runtime::graph::wait_list_of(*node))
      if (earlier.source) visit(visitor, {earlier.source.get(), earlier.point});
  } else if (lane* owner = lane_of(which)) {
    for (const runtime::ticket earlier : owner->wait_list(which.ticket))
      visit(visitor, {owner, earlier});
  }
}

}  // namespace spoke::abi
