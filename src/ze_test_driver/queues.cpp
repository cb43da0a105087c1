// Command queues, which run closed lists, and their fences.
#include "ze_test_driver/lists.hpp"

namespace spoke::ze_test {
namespace {

struct command_queue : object {
  static constexpr const char* name = "command queue";
  using handle_type = ze_command_queue_handle_t;

  std::shared_ptr<device> target;
  engine runner;
};

struct fence : object {
  static constexpr const char* name = "fence";
  using handle_type = ze_fence_handle_t;

  bool is_signalled = false;
};

ze_result_t create_queue(ze_context_handle_t scope, ze_device_handle_t target,
                         const ze_command_queue_desc_t* shape, ze_command_queue_handle_t* out) {
  const auto parent = get<context>(scope);
  const auto place = get<device>(target);
  require_queue_shape(shape);
  required(out);
  const auto added = add<command_queue>(parent);
  added->outlives_children = true;
  added->target = place;
  added->runner.is_synchronous = shape->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
  *out = handle_of(*added);
  return ZE_RESULT_SUCCESS;
}

std::shared_ptr<command_list> runnable_list(ze_command_list_handle_t handle,
                                            const command_queue& queue) {
  auto list = get<command_list>(handle);
  require(!list->is_immediate, ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE, "a list is immediate");
  require(list->is_closed, ZE_RESULT_ERROR_INVALID_ARGUMENT, "a list has not been closed");
  require_context(*list, *queue.parent);
  require(queue.target->is_within(*list->target), ZE_RESULT_ERROR_INVALID_ARGUMENT,
          "a list was made for another device");
  for (const command& each : list->recorded)
    require(std::ranges::none_of(each.used, &object::is_destroyed),
            ZE_RESULT_ERROR_INVALID_ARGUMENT,
            "a list names an event, a kernel or memory that has been destroyed");
  return list;
}

ze_result_t execute_lists(ze_command_queue_handle_t handle, std::uint32_t count,
                          ze_command_list_handle_t* handles, ze_fence_handle_t signal) {
  const auto queue = get<command_queue>(handle);
  if (shared().is_lost) return ZE_RESULT_ERROR_DEVICE_LOST;
  require(!queue->parent->is_destroyed, ZE_RESULT_ERROR_INVALID_ARGUMENT,
          "the queue has outlived its context");
  require(count != 0, ZE_RESULT_ERROR_INVALID_SIZE, "there is no list to execute");
  const auto done = signal != nullptr ? get<fence>(signal) : nullptr;
  require(!done || (done->parent == queue && !done->is_signalled && done->uses == 0),
          ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT,
          "the fence is of another queue, is in use, or has not been reset");
  std::vector<std::shared_ptr<command_list>> lists;
  lists.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i)
    lists.push_back(runnable_list((&required(handles))[i], *queue));

  for (const auto& list : lists)
    for (command each : list->recorded) {
      each.used.insert(each.used.end(), {list, queue});
      queue->runner.submit(std::move(each));
    }
  if (done) {
    command last;
    last.is_barrier = true;
    last.used = {done};
    last.finish = [done] { done->is_signalled = true; };
    queue->runner.submit(std::move(last));
  }
  return queue->runner.is_synchronous ? queue->runner.wait(UINT64_MAX) : ZE_RESULT_SUCCESS;
}

ze_result_t synchronize(ze_command_queue_handle_t handle, std::uint64_t timeout) {
  return get<command_queue>(handle)->runner.wait(timeout);
}

ze_result_t create_fence(ze_command_queue_handle_t handle, const ze_fence_desc_t* shape,
                         ze_fence_handle_t* out) {
  const auto queue = get<command_queue>(handle);
  const bool is_signalled =
      (typed(shape, ZE_STRUCTURE_TYPE_FENCE_DESC).flags & ZE_FENCE_FLAG_SIGNALED) != 0;
  required(out);
  const auto added = add<fence>(queue);
  added->is_signalled = is_signalled;
  *out = handle_of(*added);
  return ZE_RESULT_SUCCESS;
}

ze_result_t wait_for_fence(ze_fence_handle_t handle, std::uint64_t timeout) {
  const auto which = get<fence>(handle);
  return wait_until(timeout, [&] { return which->is_signalled; });
}

ze_result_t query_fence(ze_fence_handle_t handle) { return wait_for_fence(handle, 0); }

ze_result_t reset_fence(ze_fence_handle_t handle) {
  const auto which = get<fence>(handle);
  require(which->uses == 0, ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE,
          "the fence has yet to be signalled");
  which->is_signalled = false;
  return ZE_RESULT_SUCCESS;
}

}  // namespace

void require_queue_shape(const ze_command_queue_desc_t* shape) {
  require(typed(shape, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC).ordinal == 0 && shape->index == 0,
          ZE_RESULT_ERROR_INVALID_ARGUMENT, "the device has one group of one queue");
}

SPOKE_TABLE(CommandQueue, command_queue) {
  SPOKE_ENTRY(CommandQueue, Create, create_queue);
  SPOKE_ENTRY(CommandQueue, Destroy, destroy<command_queue>);
  SPOKE_ENTRY(CommandQueue, ExecuteCommandLists, execute_lists);
  SPOKE_ENTRY(CommandQueue, Synchronize, synchronize);
  return ZE_RESULT_SUCCESS;
}

SPOKE_TABLE(Fence, fence) {
  SPOKE_ENTRY(Fence, Create, create_fence);
  SPOKE_ENTRY(Fence, Destroy, destroy<fence>);
  SPOKE_ENTRY(Fence, HostSynchronize, wait_for_fence);
  SPOKE_ENTRY(Fence, QueryStatus, query_fence);
  SPOKE_ENTRY(Fence, Reset, reset_fence);
  return ZE_RESULT_SUCCESS;
}

}  // namespace spoke::ze_test
