// Queues, their commands, and events.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <sycl/interop.hpp>

#include "bindings.hpp"
#include "in_flight.hpp"
#include "launch.hpp"
#include "memory.hpp"
#include "waiting.hpp"

namespace spoke::python {
namespace {

using events = std::vector<sycl::event>;
namespace queue_property = sycl::property::queue;

// SYCL's default handler would end the process.
void throw_errors(const sycl::exception_list& errors) {
  std::string message;
  for (const std::exception_ptr& error : errors) {
    try {
      std::rethrow_exception(error);
    } catch (const std::exception& known) {
      message.append(message.empty() ? "" : "\n").append(known.what());
    }
  }
  throw asynchronous_error(message);
}

sycl::property_list properties_for(bool in_order, bool profiles) {
  if (in_order && profiles) return {queue_property::in_order(), queue_property::enable_profiling()};
  if (in_order) return {queue_property::in_order()};
  if (profiles) return {queue_property::enable_profiling()};
  return {};
}

void finish(const sycl::event& event) {
  wait_for(event);
  without_gil([&] { event.wait_and_throw(); });  // first, while its queue still exists
  release_finished();
}

// Submits what `enqueue` does, and keeps `uses` for as long as that runs.
template <typename Enqueue>
sycl::event run(sycl::queue& queue, std::vector<use> uses, bool waits, Enqueue enqueue) {
  make_room_in(queue);
  sycl::event event = without_gil(enqueue);
  if (!waits || !is_complete(event)) keep_until_done(queue, event, std::move(uses));
  if (waits) finish(event);
  return event;
}

use use_of(nb::handle object) {
  const auto& bytes = nb::cast<const memory&>(object);
  return {nb::borrow(object), bytes.first, bytes.bytes};
}

void* data_of(nb::handle object) { return nb::cast<const memory&>(object).data(); }

std::optional<sycl::event> submit(sycl::queue& queue, const sycl::kernel& kernel,
                                  nb::handle arguments, nb::handle global, nb::handle local,
                                  const events& after, bool waits) {
  launch work(queue, kernel);
  if (!work.read_ranges(global, local) || !work.read_arguments(arguments)) return {};
  return run(queue, work.take_uses(), waits, [&] {
    return queue.submit([&](sycl::handler& commands) {
      if (!after.empty()) commands.depends_on(after);
      work.describe(commands);
    });
  });
}

sycl::event copy(sycl::queue& queue, nb::handle to, nb::handle from, std::size_t bytes,
                 const events& after, bool waits) {
  return run(queue, {use_of(to), use_of(from)}, waits,
             [&, target = data_of(to), source = data_of(from)] {
               return queue.memcpy(target, source, bytes, after);
             });
}

void bind_commands(nb::class_<sycl::queue>& type) {
  using nb::arg;
  type.def("submit", submit, arg(), arg().none(), arg().none(), arg().none(), arg(), arg())
      .def("copy", copy)
      .def("fill",
           [](sycl::queue& self, nb::handle to, int value, std::size_t bytes) {
             run(self, {use_of(to)}, true,
                 [&, data = data_of(to)] { return self.memset(data, value, bytes); });
           })
      .def("prefetch",
           [](sycl::queue& self, nb::handle what, std::size_t bytes) {
             run(self, {use_of(what)}, true,
                 [&, data = data_of(what)] { return self.prefetch(data, bytes); });
           })
      .def("advise",
           [](sycl::queue& self, nb::handle what, std::size_t bytes, int advice) {
             run(self, {use_of(what)}, true,
                 [&, data = data_of(what)] { return self.mem_advise(data, bytes, advice); });
           })
      .def("barrier",
           [](sycl::queue& self, const events& after) {
             return run(self, {}, false, [&] {
               return after.empty() ? self.ext_oneapi_submit_barrier()
                                    : self.ext_oneapi_submit_barrier(after);
             });
           })
      .def("keep", [](sycl::queue& self, nb::object kept, const events& after) {
        return run(self, {{std::move(kept)}}, false, [&] {
          return self.submit([&](sycl::handler& commands) { commands.depends_on(after); });
        });
      });
}

void bind_queue(nb::module_& module) {
  auto type = bind_handle<sycl::queue>(module, "Queue");
  bind_capsule(type, "SyclQueueRef", "used_SyclQueueRef");
  bind_commands(type);
  type.def_static("create",
                  [](const sycl::context& context, const sycl::device& device, bool in_order,
                     bool profiles) {
                    return without_gil([&] {
                      return sycl::queue(context, device, throw_errors,
                                         properties_for(in_order, profiles));
                    });
                  })
      .def("context", &sycl::queue::get_context)
      .def("device", &sycl::queue::get_device)
      .def("is_in_order", &sycl::queue::is_in_order)
      .def("profiles",
           [](const sycl::queue& self) {
             return self.has_property<queue_property::enable_profiling>();
           })
      .def("cuda_stream",
           [](const sycl::queue& self) {
             return reinterpret_cast<std::uintptr_t>(sycl::get_native<sycl::backend::cuda>(self));
           })
      .def("wait", [](sycl::queue& self) {
        wait_for(self);
        release_finished();
        without_gil([&] { self.throw_asynchronous(); });
      });
}

template <typename Time>
std::uint64_t time_of(const sycl::event& event) {
  wait_for(event);
  return event.get_profiling_info<Time>();
}

void bind_event(nb::module_& module) {
  namespace times = sycl::info::event_profiling;
  auto type = bind_handle<sycl::event>(module, "Event");
  bind_capsule(type, "SyclEventRef", "used_SyclEventRef");
  type.def(nb::init<>())
      .def("wait", finish)
      .def("wait_list", &sycl::event::get_wait_list)
      .def("submit_time", &sycl::event::get_profiling_info<times::command_submit>)
      .def("start_time", time_of<times::command_start>)
      .def("end_time", time_of<times::command_end>)
      .def("backend", [](const sycl::event& self) { return static_cast<int>(self.get_backend()); })
      .def("status",
           [](const sycl::event& self) {
             return static_cast<int>(self.get_info<sycl::info::event::command_execution_status>());
           })
      .def("cuda_event", [](const sycl::event& self) {
        return reinterpret_cast<std::uintptr_t>(
            without_gil([&] { return sycl::get_native<sycl::backend::cuda>(self); }));
      });
}

}  // namespace

void bind_queues(nb::module_& module) {
  nb::class_<local_memory>(module, "LocalMemory")
      .def(nb::init<std::size_t>())
      .def_ro("nbytes", &local_memory::bytes);
  nb::class_<raw_value>(module, "RawValue").def("__init__", [](raw_value* self, nb::bytes value) {
    new (self) raw_value{{value.c_str(), value.size()}};
  });
  bind_event(module);
  bind_queue(module);
  module.def("wait_for_users", wait_for_users);
  module.def("wait_for_all", wait_for_all);
  module.def("forget_all", forget_all);
}

}  // namespace spoke::python
