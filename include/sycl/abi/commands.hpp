// Queues, the commands that they take, and events.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sycl/abi/devices.hpp>
#include <sycl/abi/launch.hpp>
#include <sycl/abi/object.hpp>

namespace spoke::abi {

// A point in a source's work. Without a source it has always been reached.
struct event {
  object* source = nullptr;
  std::uint64_t ticket = 0;
};

enum class event_status : std::uint32_t { submitted, running, complete };
enum class event_time : std::uint32_t { submit, start, end };

// Has no source, and differs from every other event.
SPOKE_EXPORT event new_finished_event() noexcept;

SPOKE_EXPORT void wait_for_event(event);
SPOKE_EXPORT void report_errors_of_event(event);
SPOKE_EXPORT event_status status_of(event);
SPOKE_EXPORT std::uint64_t time_of(event, event_time);
SPOKE_EXPORT device* device_of(event) noexcept;  // null without a source
SPOKE_EXPORT void visit_wait_list(event, void (*visit)(void* visitor, event borrowed),
                                  void* visitor);

struct queue_facts {
  object* context;
  device* target;
  device_geometry geometry;
};

// `on_errors` is called with a list<std::exception_ptr>.
SPOKE_EXPORT object* create_queue(object* context, device*, callback on_errors, const properties&);
SPOKE_EXPORT const queue_facts& facts_of(object* queue) noexcept;
SPOKE_EXPORT void wait_for_queue(object* queue);
SPOKE_EXPORT bool is_queue_empty(object* queue);
SPOKE_EXPORT void report_errors_of_queue(object* queue);

enum class memory_operation : std::uint32_t { copy, fill, prefetch, advise, update_host };

// An accessor's elements, or else those at a pointer.
struct memory_operand {
  const void* pointer = nullptr;
  object* accessor = nullptr;
};

struct memory_command {
  memory_operation operation;
  memory_operand to;
  memory_operand from;        // a fill's pattern is here
  std::size_t element_bytes;  // a fill's pattern has this size
  std::size_t count;          // ignored if either operand is an accessor
};

// Shortcuts for commands that use no accessor.
SPOKE_EXPORT event enqueue_kernel(object* queue, list<event> after, const kernel&, const launch&,
                                  const void* closure);
SPOKE_EXPORT event enqueue_memory_command(object* queue, list<event> after, const memory_command&);

// Lives during the call to `describe`.
struct command_group;

SPOKE_EXPORT event submit(object* queue, void (*describe)(void* function, command_group*),
                          void* function);

// Where the group goes if its queue's device cannot run its kernel. It outlives the group.
SPOKE_EXPORT void set_secondary_queue(command_group*, object* queue) noexcept;

// The runtime makes one copy of a closure to see where its accessors are. Both are null if the
// closure is trivial to copy.
struct closure_type {
  void (*copy)(void* to, const void* from) = nullptr;
  void (*destroy)(void* closure) = nullptr;
};

SPOKE_EXPORT void add_dependencies(command_group*, list<event>);
SPOKE_EXPORT void add_accessor(command_group*, object* accessor);
SPOKE_EXPORT void set_kernel(command_group*, const kernel&, const launch&, const void* closure,
                             closure_type);
// `owner` is destroyed once the command has finished, and never called.
SPOKE_EXPORT void set_memory_command(command_group*, const memory_command&, callback owner);
SPOKE_EXPORT void set_host_task(command_group*, callback task);

}  // namespace spoke::abi
