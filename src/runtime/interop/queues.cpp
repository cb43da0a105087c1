// Queues and events.
#include "runtime/interop/queues.hpp"

#include <algorithm>

#include "runtime/errors.hpp"
#include "runtime/graph.hpp"
#include "runtime/interop/foreign_events.hpp"
#include "runtime/queue.hpp"

namespace spoke::runtime {
namespace {

void add_property(abi::properties& values, abi::property which) {
  values.present |= std::uint64_t{1} << static_cast<std::uint32_t>(which);
}

// An event that a host task signals when `node` has finished; 0 if the backend has none.
backend::handle stand_in_for(command& node) {
  context& owner = node.owner()->owner();
  std::unique_ptr<backend::host_event> made = interop_of(owner).create_host_event();
  if (!made) return 0;
  const backend::handle result = made->event_handle();
  interop_of(platform_of(owner)).hand_out(backend::handle_kind::event, result);
  const auto herald = make<command>(command::kind::host_task, nullptr);
  herald->kept = ref<abi::object>(&owner);
  herald->task = user_function(
      {made.release(),
       [](void* event, const void*) { static_cast<backend::host_event*>(event)->signal(); },
       [](void* event) noexcept { delete static_cast<backend::host_event*>(event); }});
  graph edit;
  edit.depend(*herald, position(&node));
  edit.release(*herald);
  return result;
}

}  // namespace

abi::object* adopt_queue(const abi::foreign& passed, context& owner, abi::device* target,
                         user_function on_errors, abi::properties values) {
  if (target != nullptr) owner.require(*target);
  backend::adopted_stream made = interop_of(owner).adopt_stream(
      to_backend(passed),
      passed.is_immediate_list ? backend::queue_form::immediate_list : backend::queue_form::queue,
      target != nullptr ? &target->native : nullptr);
  if (target == nullptr)
    target = *std::ranges::find(owner.devices(), made.owner,
                                [](const abi::device* each) { return &each->native; });
  if (made.in_order) add_property(values, abi::property::in_order);
  if (made.profiles) add_property(values, abi::property::enable_profiling);
  auto work = make<lane>(owner, *target, std::move(on_errors), values, std::move(made.adopted),
                         made.is_borrowed ? lane::origin::borrowed : lane::origin::adopted);
  work->share();
  return queue_over(std::move(work), values);
}

}  // namespace spoke::runtime

namespace spoke::abi {

using backend::handle_kind;
using runtime::as;
using runtime::at_boundary;
using runtime::lane;

natives natives_of_queue(std::uint32_t backend, object* queue) {
  return at_boundary([&] {
    lane& work = runtime::lane_of(queue);
    runtime::require_backend(backend, work.device().owner, "the queue");
    runtime::interop_of(work.device().owner).note_exchange(work.device().native);
    return runtime::hand_out(work.device().owner, handle_kind::queue,
                             runtime::spread(work.share()));
  });
}

natives natives_of_event(std::uint32_t backend, event which) {
  if (which.source == nullptr) return {};
  return at_boundary([&] {
    runtime::command* node = as<runtime::timeline>(which.source).as_command();
    lane& source = node != nullptr ? *node->owner() : as<lane>(which.source);
    const platform& owner = source.device().owner;
    runtime::require_backend(backend, owner, "the event");
    if (const runtime::foreign_events* adopted = source.as_foreign_events()) {
      std::vector<native_handle> handles;
      for (const auto& each : adopted->events()) handles.push_back(each->event_handle());
      return runtime::hand_out(owner, handle_kind::event, std::move(handles));
    }
    // A command that the runtime holds back has no place in a stream yet.
    if (node != nullptr && !node->left_the_runtime()) {
      if (const native_handle later = runtime::stand_in_for(*node))
        return runtime::as_result({later});
      runtime::graph::wait_for_stage(*node, runtime::command::stage::issued);
    }
    return runtime::as_result(
        {source.event_at(node != nullptr ? node->issued_ticket() : which.ticket)});
  });
}

object* adopt_queue(const foreign& passed, object* context, device* target, callback on_errors,
                    const properties& values) {
  runtime::user_function handler(on_errors);
  return at_boundary([&] {
    return runtime::adopt_queue(passed, runtime::target_context(passed.backend, context), target,
                                std::move(handler), values);
  });
}

event adopt_events(std::uint32_t backend, list<foreign> passed, object* context) {
  return at_boundary([&]() -> event {
    runtime::context& owner = runtime::target_context(backend, context);
    runtime::foreign_events::event_list events;
    for (const foreign& each : passed)
      events.push_back(runtime::interop_of(owner).adopt_event(runtime::to_backend(each)));
    return {new lane(owner, *owner.devices().front(), {}, {},
                     std::make_unique<runtime::foreign_events>(std::move(events)),
                     lane::origin::events),
            runtime::foreign_events::all_reached};
  });
}

}  // namespace spoke::abi
