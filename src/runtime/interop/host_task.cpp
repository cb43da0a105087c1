#include "runtime/interop/host_task.hpp"

#include <algorithm>

#include "runtime/command_group.hpp"
#include "runtime/errors.hpp"
#include "runtime/interop/backends.hpp"
#include "runtime/user_mutex.hpp"

struct spoke::abi::task_state {
  struct use {
    runtime::ref<runtime::accessor> accessor;
    runtime::native_view memory;
  };

  void run() const;

  runtime::lane& queue;  // the command keeps it
  std::vector<use> uses;
  runtime::user_function task;
  bool only_enqueues;
  mutable std::atomic<bool> gave_handles = false;
};

// The task ends when what it has put in the queue does, so it need not wait for that itself.
void spoke::abi::task_state::run() const {
  backend::stream_interop* const stream = queue.interop();
  if (stream == nullptr) return task(this);
  std::exception_ptr thrown;
  try {
    stream->run_host_task([&] { task(this); });
  } catch (...) {
    thrown = runtime::current_sycl_exception(&queue.owner());
  }
  if (gave_handles && !only_enqueues) queue.wait(queue.cover_foreign_work());
  if (thrown) std::rethrow_exception(thrown);
}

namespace spoke::runtime {

void plan_interop_task(graph& edit, command& node, std::span<accessor* const> accessors,
                       abi::list<abi::event> after, user_function task, bool only_enqueues) {
  lane& queue = *node.owner();
  std::vector<place> places;
  std::vector<const requirement*> needs;
  for (const accessor* each : accessors) {
    const requirement& need = *needs.emplace_back(&each->need());
    if (queue.interop() != nullptr && each->is_for_device()) {
      places.push_back(need.memory->provide_native(queue, need.writes));
    } else {
      need.memory->provide(nullptr, need.writes);
      places.push_back(host_place);
    }
  }
  const user_mutex_plan locking(edit, queue, nullptr, needs, after);
  for (std::size_t i = 0; i < needs.size(); ++i)
    if (needs[i]->reads) needs[i]->memory->fetch(edit, needs[i]->bytes, places[i], &node);

  std::vector<abi::task_state::use> uses;
  for (std::size_t i = 0; i < accessors.size(); ++i) {
    const requirement& need = accessors[i]->need();
    need.memory->record(edit, need.bytes, places[i], need.writes, node);
    if (places[i] == host_place) accessors[i]->show_on_host(need.memory->address(host_place));
    uses.push_back({ref(accessors[i]), need.memory->view_at(places[i])});
  }
  node.task =
      user_function({new abi::task_state{queue, std::move(uses), std::move(task), only_enqueues},
                     [](void* state, const void*) { static_cast<abi::task_state*>(state)->run(); },
                     [](void* state) noexcept { delete static_cast<abi::task_state*>(state); }});
}

}  // namespace spoke::runtime

namespace spoke::abi {
namespace {

void note_request(std::uint32_t backend, const task_state& task) {
  runtime::require_backend(backend, task.queue.device().owner, "the host task's queue");
  task.gave_handles = true;
}

}  // namespace

void set_interop_task(command_group* group, callback task) {
  runtime::at_boundary([&] { group->set_interop_task(runtime::user_function(task)); });
}

device* device_of_task(const task_state* task) noexcept { return &task->queue.device(); }

natives natives_of_task(std::uint32_t backend, const task_state* task, task_handle which) {
  return runtime::at_boundary([&] {
    note_request(backend, *task);
    runtime::lane& queue = task->queue;
    if (which == task_handle::queue) return runtime::as_result(runtime::spread(queue.share()));
    if (which == task_handle::device)
      return runtime::as_result({queue.device().native.native_handle()});
    std::vector<native_handle> contexts = runtime::interop_of(queue.owner()).context_handles();
    // CUDA has one for each device.
    const std::vector<device*>& devices = queue.owner().devices();
    if (which == task_handle::own_context && contexts.size() == devices.size())
      contexts = {contexts[std::ranges::find(devices, &queue.device()) - devices.begin()]};
    return runtime::as_result(std::move(contexts));
  });
}

natives natives_of_accessor(std::uint32_t backend, const task_state* task, object* accessor) {
  return runtime::at_boundary([&] {
    note_request(backend, *task);
    const auto found = std::ranges::find_if(
        task->uses, [&](const task_state::use& each) { return each.accessor.get() == accessor; });
    if (found == task->uses.end())
      fail(error_kind::invalid,
           "get_native_mem was given an accessor that the host task's command group does not "
           "require. Construct the accessor with the handler, or pass it to handler::require.");
    const runtime::interval bytes = found->accessor->need().bytes;
    if (bytes.size() == 0) return natives();
    return runtime::as_result({found->memory.handle_of(bytes)});
  });
}

}  // namespace spoke::abi
