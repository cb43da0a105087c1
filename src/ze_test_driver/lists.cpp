// Command lists, and the commands that can be appended to them.
#include "ze_test_driver/lists.hpp"

#include <bit>
#include <cstring>

#include "backends/level_zero/newer_api.hpp"
#include "ze_test_driver/modules.hpp"

namespace spoke::ze_test {
namespace {

using list_handle = ze_command_list_handle_t;

constexpr ze_command_list_flags_t in_order_list_flag = 1U << 3U;

struct dependencies {
  ze_event_handle_t signal = nullptr;
  std::uint32_t wait_count = 0;
  ze_event_handle_t* waits = nullptr;
};

std::shared_ptr<command_list> add_list(ze_context_handle_t scope, ze_device_handle_t target,
                                       bool keeps_order, list_handle* out) {
  const auto parent = get<context>(scope);
  const auto place = get<device>(target);
  required(out);
  require(!keeps_order || machine().api >= level_zero::in_order_version,
          ZE_RESULT_ERROR_INVALID_ENUMERATION, "in-order lists need version 1.7");
  auto added = add<command_list>(parent);
  added->target = place;
  added->keeps_order = keeps_order;
  *out = handle_of(*added);
  return added;
}

ze_result_t create(ze_context_handle_t scope, ze_device_handle_t target,
                   const ze_command_list_desc_t* shape, list_handle* out) {
  require(typed(shape, ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC).commandQueueGroupOrdinal == 0,
          ZE_RESULT_ERROR_INVALID_ARGUMENT, "the device has no such group of queues");
  add_list(scope, target, (shape->flags & in_order_list_flag) != 0, out);
  return ZE_RESULT_SUCCESS;
}

ze_result_t create_immediate(ze_context_handle_t scope, ze_device_handle_t target,
                             const ze_command_queue_desc_t* shape, list_handle* out) {
  require_queue_shape(shape);
  const auto added = add_list(scope, target, (shape->flags & level_zero::in_order_flag) != 0, out);
  added->is_immediate = true;
  added->runner.is_synchronous = shape->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
  return ZE_RESULT_SUCCESS;
}

ze_result_t close(list_handle handle) {
  const auto list = get<command_list>(handle);
  list->is_closed = !list->is_immediate;
  return ZE_RESULT_SUCCESS;
}

ze_result_t reset(list_handle handle) {
  const auto list = get<command_list>(handle);
  require(list->uses == 0, ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
          "the list has unfinished commands");
  list->recorded.clear();
  list->is_closed = false;
  return ZE_RESULT_SUCCESS;
}

ze_result_t append(const std::shared_ptr<command_list>& list, command added, dependencies events) {
  if (shared().is_lost) return ZE_RESULT_ERROR_DEVICE_LOST;
  require(!list->parent->is_destroyed, ZE_RESULT_ERROR_INVALID_ARGUMENT,
          "the list has outlived its context");
  require(!list->is_closed, ZE_RESULT_ERROR_INVALID_ARGUMENT, "the list is closed");
  const auto use_event = [&](ze_event_handle_t handle) {
    auto found = get<event>(handle);
    require_context(*found, *list->parent);
    added.used.push_back(found);
    return found;
  };
  if (events.signal != nullptr) added.signal = use_event(events.signal);
  for (std::uint32_t i = 0; i < events.wait_count; ++i)
    added.waits.push_back(use_event((&required(events.waits))[i]));
  std::erase(added.used, nullptr);
  added.is_barrier |= list->keeps_order;
  if (!list->is_immediate) {
    list->recorded.push_back(std::move(added));
    return ZE_RESULT_SUCCESS;
  }
  added.used.push_back(list);
  list->runner.submit(std::move(added));
  return list->runner.is_synchronous ? list->runner.wait(UINT64_MAX) : ZE_RESULT_SUCCESS;
}

std::shared_ptr<object> memory_for(const command_list& list, const void* first, std::size_t bytes) {
  return reachable(first, bytes, *list.parent, *list.target);
}

ze_result_t barrier(list_handle handle, ze_event_handle_t signal, std::uint32_t count,
                    ze_event_handle_t* waits) {
  command added;
  added.is_barrier = true;
  return append(get<command_list>(handle), std::move(added), {signal, count, waits});
}

ze_result_t signal_event(list_handle handle, ze_event_handle_t signal) {
  get<event>(signal);
  return barrier(handle, signal, 0, nullptr);
}

ze_result_t wait_on_events(list_handle handle, std::uint32_t count, ze_event_handle_t* waits) {
  return barrier(handle, nullptr, count, waits);
}

ze_result_t reset_event(list_handle handle, ze_event_handle_t reset) {
  const auto which = get<event>(reset);
  command added;
  added.is_barrier = true;
  added.used = {which};
  added.finish = [which] { which->is_signalled = false; };
  return append(get<command_list>(handle), std::move(added), {});
}

ze_result_t write_time(list_handle handle, std::uint64_t* to, ze_event_handle_t signal,
                       std::uint32_t count, ze_event_handle_t* waits) {
  const auto list = get<command_list>(handle);
  command added;
  added.used = {memory_for(*list, to, sizeof *to)};
  added.work = [to] { *to = device_ticks(); };
  return append(list, std::move(added), {signal, count, waits});
}

ze_result_t copy(list_handle handle, void* to, const void* from, std::size_t bytes,
                 ze_event_handle_t signal, std::uint32_t count, ze_event_handle_t* waits) {
  const auto list = get<command_list>(handle);
  command added;
  added.used = {memory_for(*list, to, bytes), memory_for(*list, from, bytes)};
  const auto [low, high] =
      std::minmax({reinterpret_cast<std::uintptr_t>(to), reinterpret_cast<std::uintptr_t>(from)});
  require(high - low >= bytes, ZE_RESULT_ERROR_OVERLAPPING_REGIONS, "the two sides overlap");
  added.work = [=] { std::memcpy(to, from, bytes); };
  return append(list, std::move(added), {signal, count, waits});
}

ze_result_t fill(list_handle handle, void* to, const void* pattern, std::size_t pattern_bytes,
                 std::size_t bytes, ze_event_handle_t signal, std::uint32_t count,
                 ze_event_handle_t* waits) {
  const auto list = get<command_list>(handle);
  require(std::has_single_bit(pattern_bytes) && pattern_bytes <= max_pattern_bytes,
          ZE_RESULT_ERROR_INVALID_SIZE,
          "the pattern's size is not a power of two within the limit");
  command added;
  added.used = {memory_for(*list, to, bytes)};
  added.work = [=,
                seed = std::string(&required(static_cast<const char*>(pattern)), pattern_bytes)] {
    auto* first = static_cast<char*>(to);
    for (std::size_t done = seed.copy(first, bytes); done < bytes; done *= 2)
      std::memcpy(first + done, first, std::min(done, bytes - done));
  };
  return append(list, std::move(added), {signal, count, waits});
}

ze_result_t prefetch(list_handle handle, const void* first, std::size_t bytes) {
  memory_for(*get<command_list>(handle), first, bytes);
  return ZE_RESULT_SUCCESS;
}

ze_result_t advise(list_handle handle, ze_device_handle_t about, const void* first,
                   std::size_t bytes, ze_memory_advice_t) {
  get<device>(about);
  return prefetch(handle, first, bytes);
}

ze_result_t launch_kernel(list_handle handle, ze_kernel_handle_t code,
                          const ze_group_count_t* groups, ze_event_handle_t signal,
                          std::uint32_t count, ze_event_handle_t* waits) {
  const auto list = get<command_list>(handle);
  return append(list, launch_command(code, required(groups), *list->parent, *list->target),
                {signal, count, waits});
}

ze_result_t synchronize(list_handle handle, std::uint64_t timeout) {
  const auto list = get<command_list>(handle);
  require(list->is_immediate, ZE_RESULT_ERROR_INVALID_ARGUMENT, "the list is not immediate");
  return list->runner.wait(timeout);
}

ze_result_t get_device(list_handle handle, ze_device_handle_t* out) {
  required(out) = handle_of(*get<command_list>(handle)->target);
  return ZE_RESULT_SUCCESS;
}

ze_result_t get_context(list_handle handle, ze_context_handle_t* out) {
  required(out) = handle_of(static_cast<context&>(*get<command_list>(handle)->parent));
  return ZE_RESULT_SUCCESS;
}

}  // namespace

SPOKE_TABLE(CommandList, command_list) {
  SPOKE_ENTRY(CommandList, Create, create);
  SPOKE_ENTRY(CommandList, CreateImmediate, create_immediate);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, Destroy, destroy<command_list>);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, Close, close);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, Reset, reset);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, AppendBarrier, barrier);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, AppendSignalEvent, signal_event);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, AppendWaitOnEvents, wait_on_events);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, AppendEventReset, reset_event);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, AppendWriteGlobalTimestamp, write_time);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, AppendMemoryCopy, copy);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, AppendMemoryFill, fill);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, AppendMemoryPrefetch, prefetch);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, AppendMemAdvise, advise);
  SPOKE_EXCLUSIVE_ENTRY(CommandList, AppendLaunchKernel, launch_kernel);
  if (!offers_newer_api(version)) return ZE_RESULT_SUCCESS;
  newer_slot<decltype(synchronize)>(table, 28) =
      entry<"zeCommandListHostSynchronize", synchronize, false>;
  newer_slot<decltype(get_device)>(table, 29) =
      entry<"zeCommandListGetDeviceHandle", get_device, false>;
  newer_slot<decltype(get_context)>(table, 30) =
      entry<"zeCommandListGetContextHandle", get_context, false>;
  return ZE_RESULT_SUCCESS;
}

}  // namespace spoke::ze_test
