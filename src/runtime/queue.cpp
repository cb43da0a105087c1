// The queue that the user holds, in front of its lane.
#include "runtime/command_group.hpp"
#include "runtime/errors.hpp"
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
  queue(context& owner, abi::device& target, user_function on_errors, const abi::properties& values)
      : object_with_properties(values),
        work(make<lane>(owner, target, std::move(on_errors), values)),
        facts{&owner, &target, geometry_of(target.info)} {}

  // The handler is called now, while what it refers to is still likely to exist.
  ~queue() override {
    try {
      if (work->references.load(std::memory_order_acquire) == 1) work->wait_for_device();
      work->report_errors();
    } catch (...) {
      print_failure("an async_handler threw as its queue was destroyed", std::current_exception());
    }
  }

  ref<lane> work;
  abi::queue_facts facts;
};

lane& lane_of(abi::object* handle) { return *as<queue>(handle).work; }

}  // namespace
}  // namespace spoke::runtime

namespace spoke::abi {

using runtime::at_boundary;
using runtime::lane_of;

object* create_queue(object* context, device* target, callback on_errors,
                     const properties& values) {
  return at_boundary([&] {
    return new runtime::queue(runtime::as<runtime::context>(context), *target,
                              runtime::user_function(on_errors), values);
  });
}

const queue_facts& facts_of(object* queue) noexcept {
  return runtime::as<runtime::queue>(queue).facts;
}

void wait_for_queue(object* queue) {
  at_boundary([&] {
    runtime::lane& work = lane_of(queue);
    const runtime::command* task =
        work.holds_commands() ? runtime::command::current_task() : nullptr;
    if (task != nullptr && task->owner() == &work)
      fail(error_kind::invalid,
           "a host task waited for its own queue, which would wait for the task. Wait for the "
           "events that it needs instead.");
    work.wait_for_all();
  });
}

bool is_queue_empty(object* queue) {
  return at_boundary([&] {
    runtime::lane& work = lane_of(queue);
    return !work.holds_commands() && work.reached(work.last_ticket());
  });
}

void report_errors_of_queue(object* queue) {
  at_boundary([&] { lane_of(queue).report_errors(); });
}

event enqueue_kernel(object* queue, list<event> after, const kernel& code, const launch& shape,
                     const void* closure) {
  return at_boundary([&] {
    runtime::lane& target = lane_of(queue);
    return runtime::submit_work(target, after, target.prepare(code, shape, closure));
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
