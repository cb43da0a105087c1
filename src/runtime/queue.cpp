// The queue that the user holds, in front of its lane.
#include "runtime/queue.hpp"

#include "runtime/adopted_handles.hpp"
#include "runtime/command_group.hpp"
#include "runtime/errors.hpp"
#include "runtime/forked_child.hpp"
#include "runtime/memory_command.hpp"

namespace spoke::runtime {
namespace {

abi::device_geometry geometry_of(const backend::device_info& info) {
  return {.runs_group_on_one_thread = info.type == backend::device_type::cpu,
          .compute_units = info.compute_units,
          .max_group_size = info.max_group_size,
          .local_memory_bytes = info.local_memory_bytes};
}

struct queue final : object_with_properties {
  queue(ref<lane> stream, const abi::properties& values)
      : object_with_properties(values),
        work(std::move(stream)),
        facts{&work->owner(), &work->device(), geometry_of(work->device().info)} {}

  // The handler is called now, while what it refers to is still likely to exist.
  ~queue() override {
    try {
      work->abandon();
      leave_handles_to_user();
      if (work->references.load(std::memory_order_acquire) == 1) work->wait_for_device();
      work->report_last_errors();
    } catch (...) {
      print_failure("an async_handler threw as its queue was destroyed", std::current_exception());
    }
  }

  ref<lane> work;
  abi::queue_facts facts;
};

}  // namespace

abi::object* queue_over(ref<lane> work, const abi::properties& values) {
  return new queue(std::move(work), values);
}

lane& lane_of(abi::object* handle) { return *as<queue>(handle).work; }

}  // namespace spoke::runtime

namespace spoke::abi {

using runtime::at_boundary;
using runtime::lane_of;

object* create_queue(object* context, device* target, callback on_errors,
                     const properties& values) {
  return at_boundary([&] {
    return runtime::queue_over(
        runtime::make<runtime::lane>(runtime::as<runtime::context>(context), *target,
                                     runtime::user_function(on_errors), values),
        values);
  });
}

const queue_facts& facts_of(object* queue) noexcept {
  return runtime::as<runtime::queue>(queue).facts;
}

void wait_for_queue(object* queue) {
  at_boundary([&] {
    runtime::lane& work = lane_of(queue);
    runtime::require_driver(work.device().owner);
    if (work.holds_commands()) runtime::graph::refuse_endless_wait(work);
    if (work.is_shared()) work.cover_foreign_work();
    work.wait_for_all();
    if (work.has_kept_code()) runtime::graph::wait_for_kept_code(work);
    runtime::leave_handles_to_user();
  });
}

bool is_queue_empty(object* queue) {
  return at_boundary([&] { return lane_of(queue).is_idle(); });
}

void report_errors_of_queue(object* queue) {
  at_boundary([&] { lane_of(queue).report_errors(); });
}

event enqueue_kernel(object* queue, list<event> after, const kernel& code, const launch& shape,
                     const void* closure) {
  return at_boundary([&] {
    runtime::lane& target = lane_of(queue);
    return runtime::submit_work(
        target, after,
        target.prepare(code, shape, closure, nullptr, std::span<const runtime::accessor_place>()));
  });
}

event enqueue_memory_command(object* queue, list<event> after, const memory_command& command) {
  return at_boundary([&] {
    runtime::check_memory_command(command);
    return runtime::submit_work(lane_of(queue), after, runtime::work_for(command));
  });
}

void set_secondary_queue(command_group* group, object* queue) noexcept {
  group->set_secondary(lane_of(queue));
}

event submit(object* queue, void (*describe)(void*, command_group*), void* function) {
  command_group group(lane_of(queue));
  describe(function, &group);
  return at_boundary([&] { return group.submit(); });
}

}  // namespace spoke::abi
