#include "ze_test_driver/events.hpp"

#include "ze_test_driver/memory.hpp"

namespace spoke::ze_test {
namespace {

ze_result_t create_pool(ze_context_handle_t scope, const ze_event_pool_desc_t* shape,
                        std::uint32_t device_count, ze_device_handle_t* devices,
                        ze_event_pool_handle_t* out) {
  const auto parent = get<context>(scope);
  require(typed(shape, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC).count != 0, ZE_RESULT_ERROR_INVALID_SIZE,
          "a pool needs at least one event");
  for (std::uint32_t i = 0; i < device_count; ++i) get<device>((&required(devices))[i]);
  required(out);
  const auto added = add<event_pool>(parent);
  added->outlives_children = true;
  added->flags = shape->flags;
  added->count = shape->count;
  *out = handle_of(*added);
  return ZE_RESULT_SUCCESS;
}

ze_result_t create_event(ze_event_pool_handle_t source, const ze_event_desc_t* shape,
                         ze_event_handle_t* out) {
  const auto pool = get<event_pool>(source);
  const std::uint32_t index = typed(shape, ZE_STRUCTURE_TYPE_EVENT_DESC).index;
  required(out);
  require(index < pool->count, ZE_RESULT_ERROR_INVALID_ARGUMENT,
          "the index is past the pool's end");
  require(pool->taken.insert(index).second, ZE_RESULT_ERROR_INVALID_ARGUMENT,
          "the pool already has an event at that index");
  const auto added = add<event>(pool);
  added->index = index;
  *out = handle_of(*added);
  return ZE_RESULT_SUCCESS;
}

ze_result_t destroy_event(ze_event_handle_t handle) {
  const auto which = get<event>(handle);
  destroy_object(*which);
  which->pool().taken.erase(which->index);
  return ZE_RESULT_SUCCESS;
}

ze_result_t signal(ze_event_handle_t handle) {
  const auto which = get<event>(handle);
  which->is_signalled = true;
  which->times = {device_ticks(), device_ticks()};
  shared().changed.notify_all();
  return ZE_RESULT_SUCCESS;
}

ze_result_t wait(ze_event_handle_t handle, std::uint64_t timeout) {
  const auto which = get<event>(handle);
  return wait_until(timeout, [&] { return which->is_signalled; });
}

ze_result_t query(ze_event_handle_t handle) { return wait(handle, 0); }

ze_result_t reset(ze_event_handle_t handle) {
  const auto which = get<event>(handle);
  if (shared().is_lost) return ZE_RESULT_ERROR_DEVICE_LOST;
  require(which->uses == 0, ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
          "the event is busy: an unfinished command signals it or waits for it");
  which->is_signalled = false;
  return ZE_RESULT_SUCCESS;
}

ze_result_t query_times(ze_event_handle_t handle, ze_kernel_timestamp_result_t* out) {
  const auto which = get<event>(handle);
  require((which->pool().flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP) != 0,
          ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT, "the event's pool keeps no timestamps");
  if (!which->is_signalled) return ZE_RESULT_NOT_READY;
  required(out) = {which->times, which->times};
  return ZE_RESULT_SUCCESS;
}

}  // namespace

SPOKE_TABLE(EventPool, event_pool) {
  SPOKE_ENTRY(EventPool, Create, create_pool);
  SPOKE_ENTRY(EventPool, Destroy, destroy<event_pool>);
  return ZE_RESULT_SUCCESS;
}

SPOKE_TABLE(Event, event) {
  SPOKE_ENTRY(Event, Create, create_event);
  SPOKE_ENTRY(Event, Destroy, destroy_event);
  SPOKE_ENTRY(Event, HostSignal, signal);
  SPOKE_ENTRY(Event, HostSynchronize, wait);
  SPOKE_ENTRY(Event, QueryStatus, query);
  SPOKE_ENTRY(Event, HostReset, reset);
  SPOKE_ENTRY(Event, QueryKernelTimestamp, query_times);
  return ZE_RESULT_SUCCESS;
}

}  // namespace spoke::ze_test
