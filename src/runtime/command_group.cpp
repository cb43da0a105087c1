#include "runtime/command_group.hpp"

#include <algorithm>
#include <cstring>

#include <sycl/abi/extensions.hpp>

#include "runtime/bundles/kernel_setup.hpp"
#include "runtime/errors.hpp"
#include "runtime/forked_child.hpp"
#include "runtime/interop/host_task.hpp"
#include "runtime/memory_command.hpp"
#include "runtime/user_mutex.hpp"

namespace spoke::runtime {
namespace {

bool is_reached_or_in(const lane& target, abi::event event) {
  if (event.source == nullptr || event.source == &target) return true;
  auto& source = as<timeline>(event.source);
  const command* node = source.as_command();
  if (node != nullptr && node->owner() == &target && node->left_the_runtime()) return true;
  return source.reached(event.ticket);
}

bool needs_no_command(const lane& target, abi::list<abi::event> after) {
  if (target.profiles() || (target.in_order() ? target.holds_commands() : target.holds_barrier()))
    return false;
  return std::ranges::all_of(after,
                             [&](abi::event each) { return is_reached_or_in(target, each); });
}

void enter_and_release(graph& edit, command& node, abi::list<abi::event> after) {
  edit.enter(node);
  for (const abi::event& event : after) edit.depend_on_event(node, position(event));
  edit.release(node);
}

struct kept_function final : abi::object {
  explicit kept_function(user_function owner) : function(std::move(owner)) {}
  user_function function;
};

}  // namespace

abi::event submit_work(lane& target, abi::list<abi::event> after, const device_work& work) {
  if (after.count != 0) target.note_upstream(after);
  if (needs_no_command(target, after)) {
    const ticket issued = target.issue_directly(work, after);
    return {ref(&target).detach(), issued};
  }
  require_driver(target.device().owner);
  graph::limit_backlog(target);
  auto node = make<command>(command::kind::device, &target);
  node->work = work;
  graph edit;
  enter_and_release(edit, *node, after);
  return {node.detach(), 0};
}

}  // namespace spoke::runtime

namespace spoke::abi {

using runtime::as;
using runtime::at_boundary;
using runtime::command;
using runtime::ref;
using runtime::user_function;

command_group::command_group(runtime::lane& target) : lane_(target) {}

command_group::~command_group() {
  for (const event& each : after_) release(each.source);
  if (setup_ != nullptr) std::destroy_at(setup_);
}

void command_group::add_dependencies(list<event> events) {
  for (const event& each : events) {
    if (each.source == nullptr) continue;
    after_.push_back(each);
    retain(each.source);
  }
}

void command_group::add_accessor(runtime::accessor& added, runtime::buffer* source) {
  added.check_origin();
  if (source != nullptr || index_of(&added) == uses_.size())
    uses_.push_back({ref(&added), ref(source)});
}

void command_group::set_kernel(const kernel& code, const launch& shape, const void* closure,
                               closure_type type) {
  refuse_second_action("a kernel");
  closure_ = keep_bytes(closure, code.closure_size);
  patches_.clear();
  stream_offsets_.clear();
  if (type.copy != nullptr) find_accessors(code, shape, closure, type);
  work_ = prepare_or_fall_back(code, shape);
  if (!stream_offsets_.empty()) {
    auto logs = runtime::make<runtime::stream_logs>(*chosen_);
    for (const std::size_t offset : stream_offsets_) logs->attach(closure_ + offset);
    logs_ = std::move(logs);
  }
  action_ = action::kernel;
}

runtime::kernel_setup& command_group::setup() {
  if (setup_ == nullptr)
    setup_ = std::pmr::polymorphic_allocator<>(&arena_).new_object<runtime::kernel_setup>(
        lane_, secondary_, arena_);
  return *setup_;
}

void command_group::set_kernel_object(runtime::kernel& code, const launch& shape,
                                      const std::size_t (&offset)[3]) {
  refuse_second_action("a kernel");
  setup().set_kernel(code, shape, offset);
  action_ = action::kernel;
}

// Comes last, as arguments may be set after the kernel.
void command_group::prepare_kernel_object() {
  const runtime::kernel_signature* signature = setup_->signature();
  if (signature == nullptr) return prepare_native_kernel();
  const kernel& entry = *signature->entry;
  closure_ = static_cast<std::byte*>(arena_.allocate(entry.closure_size));
  const launch shape = setup_->bind(closure_);
  for (const auto& [index, given] : setup_->arguments())
    if (given.kind == argument_kind::accessor && given.data != nullptr)
      patches_.push_back(
          {signature->places[index].offset, index_of(static_cast<const object*>(given.data))});
  work_ =
      lane_.prepare(entry, shape, closure_, &setup_->kernel_object()->values(), accessor_places());
}

void command_group::prepare_native_kernel() {
  const runtime::kernel_setup::packed_arguments packed = setup_->pack();
  closure_ = keep_bytes(packed.closure.data(), packed.closure.size());
  for (const auto& [offset, accessor] : packed.buffers)
    patches_.push_back({offset, index_of(accessor)});
  work_ = setup_->prepare({closure_, packed.closure.size()}, packed.local_memory_bytes);
  // The command keeps the code.
  function_ =
      user_function({ref(setup_->kernel_object()).detach(), [](void*, const void*) {},
                     [](void* kept) noexcept { release(static_cast<runtime::kernel*>(kept)); }});
}

std::span<const runtime::accessor_place> command_group::accessor_places() {
  const std::size_t count = patches_.size() + stream_offsets_.size();
  if (count == 0) return {};
  runtime::accessor_place* const places =
      std::pmr::polymorphic_allocator<runtime::accessor_place>(&arena_).allocate(count);
  runtime::accessor_place* next = places;
  for (const patch& each : patches_) *next++ = uses_[each.use].accessor->place_at(each.offset);
  for (const std::size_t offset : stream_offsets_) *next++ = {offset, {}, false};
  return {places, count};
}

runtime::device_work command_group::prepare_on(runtime::lane& target, const kernel& code,
                                               const launch& shape) {
  return target.prepare(code, shape, closure_,
                        setup_ != nullptr ? &setup_->values_for(code, target) : nullptr,
                        accessor_places());
}

runtime::device_work command_group::prepare_or_fall_back(const kernel& code, const launch& shape) {
  try {
    return prepare_on(lane_, code, shape);
  } catch (const error& refusal) {
    if (secondary_ == nullptr) throw;
    try {
      const runtime::device_work work = prepare_on(*secondary_, code, shape);
      chosen_ = secondary_;
      return work;
    } catch (const error& second) {
      fail(refusal.kind(), "{} The secondary queue refused it too: {}", refusal.what(),
           second.what());
    }
  }
}

void command_group::find_accessors(const kernel& code, const launch& shape, const void* closure,
                                   closure_type type) {
  auto* copy = static_cast<std::byte*>(arena_.allocate(code.closure_size, code.closure_alignment));
  std::pmr::vector<std::size_t> offsets(&arena_);
  const runtime::accessor_finder finder({copy, code.closure_size}, offsets);
  type.copy(copy, closure);
  type.destroy(copy);

  if (finder.saw_local_accessor() && !has_groups(shape.kind))
    fail(error_kind::kernel_argument,
         "kernel '{}' captures a local accessor, but has no work-groups. Launch it over an "
         "nd_range.",
         code.source_name);
  for (const std::size_t offset : offsets) {
    accessor_slot slot;
    std::memcpy(&slot, closure_ + offset, sizeof(slot));
    const std::size_t index = index_of(slot.state);
    if (index == uses_.size() && dynamic_cast<runtime::output_stream*>(slot.state) != nullptr) {
      stream_offsets_.push_back(offset);
      continue;
    }
    if (index == uses_.size())
      fail(error_kind::kernel_argument,
           "kernel '{}' captures an accessor that its command group does not require. Construct "
           "the accessor with the handler, or pass it to handler::require first.",
           code.source_name);
    patches_.push_back({offset, index});
  }
}

void command_group::set_memory_command(const memory_command& command, user_function owner) {
  refuse_second_action("a memory operation");
  runtime::check_memory_command(command);
  memory_ = command;
  if (command.operation == memory_operation::fill)
    memory_.from.pointer = keep_bytes(command.from.pointer, command.element_bytes);
  for (object* operand : {command.to.accessor, command.from.accessor})
    if (operand != nullptr) add_accessor(as<runtime::accessor>(operand));
  function_ = std::move(owner);
  action_ = action::memory;
}

void command_group::set_host_task(user_function task) {
  refuse_second_action("a host task");
  function_ = std::move(task);
  action_ = action::host_task;
}

void command_group::set_interop_task(user_function task) {
  set_host_task(std::move(task));
  action_ = action::interop_task;
}

void command_group::set_native_command(user_function task) {
  set_interop_task(std::move(task));
  is_native_ = true;
}

void command_group::set_barrier(bool follows_all) {
  refuse_second_action("a barrier");
  follows_all_ = follows_all;
  action_ = action::barrier;
}

void command_group::set_memory_rows(memory_command first_row, const runtime::row_steps& steps) {
  refuse_second_action("a memory operation");
  if (first_row.operation == memory_operation::fill)
    first_row.from.pointer = keep_bytes(first_row.from.pointer, first_row.element_bytes);
  work_ = runtime::work_for_rows(first_row, steps);
  action_ = action::rows;
}

event command_group::submit_interop_task() {
  // What works on host memory, as all does on the CPU device, has to wait on the host after all.
  const bool only_enqueues =
      is_native_ && chosen_->interop() != nullptr &&
      std::ranges::all_of(uses_, [](const use& each) { return each.accessor->is_for_device(); });
  auto node = runtime::make<command>(
      only_enqueues ? command::kind::device : command::kind::host_task, chosen_);
  node->user_code = function_.code();
  std::pmr::vector<runtime::accessor*> accessors(&arena_);
  for (const use& each : uses_) accessors.push_back(each.accessor.get());
  chosen_->note_upstream({after_.data(), after_.size()});
  runtime::graph edit;
  runtime::plan_interop_task(edit, *node, accessors, {after_.data(), after_.size()},
                             std::move(function_), only_enqueues);
  runtime::enter_and_release(edit, *node, {after_.data(), after_.size()});
  return {node.detach(), 0};
}

event command_group::submit() {
  if (setup_ != nullptr && setup_->kernel_object() != nullptr) prepare_kernel_object();
  if (action_ == action::barrier) {
    if (chosen_->is_shared()) chosen_->cover_foreign_work();
    if (!chosen_->in_order()) return submit_to_graph();
  }
  if (!uses_.empty() || function_ || logs_) return submit_to_graph();
  if (action_ == action::memory) work_ = runtime::work_for(memory_);
  return runtime::submit_work(*chosen_, {after_.data(), after_.size()}, work_);
}

event command_group::submit_to_graph() {
  runtime::require_driver(chosen_->device().owner);
  runtime::graph::limit_backlog(*chosen_);
  if (action_ >= action::host_task && chosen_->is_shared() && chosen_->in_order())
    chosen_->cover_foreign_work();
  if (action_ == action::interop_task) return submit_interop_task();
  const bool is_task = action_ == action::host_task;
  const bool on_host =
      is_task || (action_ == action::memory && memory_.operation == memory_operation::update_host);
  auto node = runtime::make<command>(
      is_task || logs_ ? command::kind::host_task : command::kind::device, chosen_);

  std::pmr::vector<const runtime::requirement*> needs(uses_.size(), &arena_);
  std::ranges::transform(uses_, needs.begin(),
                         [](const use& each) { return &each.accessor->need(); });
  std::pmr::vector<std::byte*> addresses(uses_.size(), &arena_);

  chosen_->note_upstream({after_.data(), after_.size()});
  runtime::graph edit;
  runtime::lane* user = on_host ? nullptr : chosen_;
  const runtime::user_mutex_plan locking(edit, *chosen_, user, needs,
                                         {after_.data(), after_.size()});
  runtime::plan_requirements(edit, *node, user, needs, addresses);
  fill_in_addresses(*node, addresses);
  if (logs_) node->task = logs_->run_and_print(node->work);
  const std::uintptr_t user_code = function_.code();
  if (is_task) {
    node->user_code = user_code;
    node->task = std::move(function_);
  } else if (function_) {
    auto kept = ref<object>::adopt(new runtime::kept_function(std::move(function_)));
    const runtime::position users[] = {runtime::position(node.get())};
    if (action_ == action::memory)
      edit.keep_until(std::move(kept), users, user_code);
    else
      edit.keep_code_until(std::move(kept), *node);
  }
  runtime::enter_and_release(edit, *node, {after_.data(), after_.size()});
  return {node.detach(), 0};
}

void command_group::fill_in_addresses(command& node, std::span<std::byte* const> addresses) {
  const auto storage_of = [&](const object* accessor) {
    return accessor != nullptr ? addresses[index_of(accessor)] : nullptr;
  };
  switch (action_) {
    case action::kernel:
      for (const patch& each : patches_) {
        const void* first = uses_[each.use].accessor->first_in(addresses[each.use]);
        std::memcpy(closure_ + each.offset + offsetof(accessor_slot, data),
                    static_cast<const void*>(&first), sizeof(first));
        const std::uintptr_t state = uses_[each.use].accessor->marked_state();
        std::memcpy(closure_ + each.offset + offsetof(accessor_slot, state), &state, sizeof(state));
      }
      node.work = work_;
      break;
    case action::memory:
      node.work = runtime::work_for(memory_, storage_of(memory_.to.accessor),
                                    storage_of(memory_.from.accessor));
      break;
    case action::rows:
      node.work = work_;
      break;
    case action::barrier:
      node.barrier = follows_all_ ? command::barrier_kind::full : command::barrier_kind::partial;
      break;
    case action::host_task:
      for (std::size_t i = 0; i < uses_.size(); ++i) uses_[i].accessor->show_on_host(addresses[i]);
      break;
    case action::interop_task:
    case action::none:
      break;
  }
}

void command_group::refuse_second_action(const char* second) const {
  if (action_ == action::none) return;
  constexpr const char* names[] = {
      "",          "a kernel",    "a memory operation", "a memory operation",
      "a barrier", "a host task", "a host task"};
  fail(error_kind::invalid,
       "a command group can hold one action, but {} was added after {}. Submit each in a command "
       "group of its own.",
       second, names[static_cast<int>(action_)]);
}

std::byte* command_group::keep_bytes(const void* bytes, std::size_t size) {
  return static_cast<std::byte*>(std::memcpy(arena_.allocate(size), bytes, size));
}

std::size_t command_group::index_of(const object* accessor) const {
  const auto is_it = [&](const use& each) { return each.accessor.get() == accessor; };
  return std::ranges::find_if(uses_, is_it) - uses_.begin();
}

void add_dependencies(command_group* group, list<event> events) { group->add_dependencies(events); }

void add_accessor(command_group* group, object* accessor) {
  if (accessor != nullptr)
    at_boundary([&] { group->add_accessor(as<runtime::accessor>(accessor)); });
}

void set_kernel(command_group* group, const kernel& code, const launch& shape, const void* closure,
                closure_type type) {
  at_boundary([&] { group->set_kernel(code, shape, closure, type); });
}

void set_memory_command(command_group* group, const memory_command& command, callback owner) {
  at_boundary([&] { group->set_memory_command(command, user_function(owner)); });
}

void set_memory_rows(command_group* group, const memory_command& first_row, std::size_t rows,
                     std::size_t to_pitch, std::size_t from_pitch) {
  at_boundary([&] { group->set_memory_rows(first_row, {rows, to_pitch, from_pitch}); });
}

void set_barrier(command_group* group, bool follows_all) {
  at_boundary([&] { group->set_barrier(follows_all); });
}

void set_native_command(command_group* group, callback task) {
  at_boundary([&] { group->set_native_command(user_function(task)); });
}

void set_host_task(command_group* group, callback task) {
  at_boundary([&] { group->set_host_task(user_function(task)); });
}

}  // namespace spoke::abi
