#include "runtime/lane.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <unordered_set>

#include "runtime/errors.hpp"
#include "runtime/forked_child.hpp"
#include "runtime/graph.hpp"
#include "runtime/host_threads.hpp"
#include "runtime/interop/shared_lane.hpp"
#include "runtime/kernels/linkage.hpp"
#include "runtime/kernels/specializer.hpp"
#include "runtime/launch_limits.hpp"
#include "runtime/library_unloading.hpp"
#include "runtime/trace/stream_trace.hpp"
#include "support/shutdown.hpp"

namespace spoke::runtime {
namespace {

struct registry {
  fork_safe_mutex mutex;
  std::unordered_set<lane*> lanes;
};

void finish_host_work() {
  graph::finish_at_exit();
  for (const ref<lane>& each : lane::all_of(nullptr))
    if (each->device().owner.native->info().backend == backend::api::native_cpu)
      each->wait_for_device();
}

void finish_device_work() {
  for (const ref<lane>& each : lane::all_of(nullptr)) each->wait_for_device();
}

// Made after the drivers have started, so that work is finished before they shut down.
registry& the_registry() {
  static registry& instance = *[] {
    at_shutdown(shutdown_step::finish_host_work, finish_host_work);
    at_shutdown(shutdown_step::finish_device_work, finish_device_work);
    before_unloading(wait_for_functions_of_library);
    return new registry;
  }();
  return instance;
}

}  // namespace

lane::lane(context& owner, abi::device& target, user_function on_errors,
           const abi::properties& values, std::unique_ptr<backend::stream> stream, origin from)
    : owner_(&owner),
      device_(target),
      kernels_(owner.kernels(target)),
      aspects_(abi::device_number(&target, abi::number_fact::aspects)),
      large_closures_(owner.native(), target.native),
      on_errors_(std::move(on_errors)),
      in_order_(values.has(abi::property::in_order)),
      profiles_(values.has(abi::property::enable_profiling)),
      origin_(from),
      stream_(stream ? std::move(stream) : owner.native().create_stream(target.native)),
      trace_(stream_trace::create(target.native)) {
  const std::lock_guard lock(the_registry().mutex);
  the_registry().lanes.insert(this);
}

lane::~lane() {
  wait_for_device();
  for (const std::exception_ptr& failure : take_errors())
    print_failure("work failed after its queue was destroyed", failure);
  const std::lock_guard lock(the_registry().mutex);
  the_registry().lanes.erase(this);
  *self_ = nullptr;
}

std::vector<ref<lane>> lane::all_of(const context* owner) {
  std::vector<ref<lane>> found;
  std::vector<link> ending;  // whoever destroys them waits for their work
  std::unique_lock lock(the_registry().mutex);
  for (lane* each : the_registry().lanes) {
    if (owner != nullptr && &each->owner() != owner) continue;
    if (retain_if_alive(*each))
      found.push_back(ref<lane>::adopt(each));
    else
      ending.push_back(each->self_);
  }
  for (const link& each : ending)
    while (*each != nullptr && !(*each)->reached((*each)->last_ticket())) {
      lock.unlock();
      std::this_thread::sleep_for(std::chrono::microseconds(100));
      lock.lock();
    }
  return found;
}

const loaded_kernel& lane::code_for(const abi::kernel& kernel, const abi::launch& launch,
                                    const constant_values* values, bool closure_by_address) const {
  if (is_self_contained(kernel) && !closure_by_address) [[likely]] {
    if (const abi::kernel_details* details = details_of(kernel))
      check_aspects(kernel, details->needs.aspects & ~aspects_, device_.info);
    return kernels_.find(kernel, launch);
  }
  const linkage linked(kernel, values, closure_by_address);
  check_aspects(kernel, linked.aspects() & ~aspects_, device_.info);
  return kernels_.find(kernel, launch, linked);
}

device_work lane::prepare(const abi::kernel& kernel, abi::launch launch, const void* closure,
                          const constant_values* values,
                          std::optional<std::span<const accessor_place>> accessors) {
  require_driver(device_.owner);
  if (is_empty(launch)) {
    check_aspects(kernel, program_of(kernel)->aspects & ~aspects_, device_.info);
    return {};
  }
  if (!has_groups(launch.kind)) launch.local_memory_bytes = 0;
  check_launch(kernel, launch, device_.info);
  const std::span<void* const> variables =
      is_self_contained(kernel) ? std::span<void* const>()
                                : owner_->variables().addresses_for(device_.native, kernel);
  const bool is_large = is_too_large(kernel, variables.size(), device_.info.max_closure_bytes);
  const loaded_kernel& loaded = code_for(kernel, launch, values, is_large);
  check_local_memory(kernel, launch, device_.info, loaded.properties.reserved_local_bytes);
  check_driver_limit(kernel, launch, device_.info, loaded.code->max_group_size);
  check_private_memory(kernel, launch, device_.info, loaded.properties);
  backend::launch work{.code = loaded.code.get(),
                       .closure = {static_cast<const std::byte*>(closure), kernel.closure_size},
                       .global_size = std::to_array(launch.global_size),
                       .local_size = std::to_array(launch.local_size),
                       .local_memory_bytes = launch.local_memory_bytes,
                       .scratch_bytes = launch.scratch_bytes,
                       .results = std::to_array(launch.results)};
  if (is_large || !variables.empty())
    return indirect_launch{work, is_large ? large_closures_.room_for(kernel) : nullptr, variables};
  if (loaded.variants && accessors) loaded.variants->improve(work, {*accessors, owner_->usm()});
  return work;
}

// Publishes the last ticket that `function` got, even if it throws.
template <typename Function>
ticket lane::with_stream(Function&& function) {
  const std::lock_guard lock(enqueue_mutex_);
  ticket last = last_.load(std::memory_order_relaxed);
  try {
    function(last);
  } catch (...) {
    last_.store(last, std::memory_order_release);
    throw;
  }
  last_.store(last, std::memory_order_release);
  return last;
}

void lane::put_in_stream(const device_work& work, ticket& last) {
  if (trace_) [[unlikely]]
    trace_->enqueue(*stream_, work, last);
  else
    enqueue(*stream_, work, last);
}

ticket lane::issue_directly(const device_work& work, abi::list<abi::event> after) {
  return with_stream([&](ticket& last) {
    put_in_stream(work, last);
    if (after.count != 0) remember_dependencies(last, after);
  });
}

ticket lane::issue(const device_work& work, std::span<const position> follows, stamps* times) {
  return with_stream([&](ticket& last) {
    for (const position& other : follows)
      last = std::max(last, follow(as<lane>(other.source.get()), other.point));
    if (times != nullptr) times->start = stream_->stamp();
    put_in_stream(work, last);
    if (times != nullptr) times->end = stream_->stamp();
  });
}

void lane::remember_dependencies(ticket point, abi::list<abi::event> after) {
  constexpr std::size_t worth_pruning = 1024;
  for (const abi::event& event : after) {
    if (event.source == nullptr) continue;
    const command* node = as<timeline>(event.source).as_command();
    const ticket earlier = node != nullptr ? node->issued_ticket() : event.ticket;
    const bool in_this_stream = (node != nullptr ? node->owner() : event.source) == this;
    if (!in_this_stream || earlier == 0 || earlier >= point) continue;
    // Forget the older half rather than grow, if it has finished.
    const std::size_t size = dependencies_.size();
    if (size >= worth_pruning && size == dependencies_.capacity() &&
        reached(dependencies_[size / 2].first))
      dependencies_.erase(dependencies_.begin(), dependencies_.begin() + size / 2);
    dependencies_.emplace_back(point, earlier);
  }
}

std::vector<ticket> lane::wait_list(ticket point) {
  std::vector<ticket> found;
  const std::lock_guard lock(enqueue_mutex_);
  for (const auto& [later, earlier] : dependencies_)
    if (later == point) found.push_back(earlier);
  return found;
}

void lane::wait_for_all() {
  if (holds_commands()) graph::wait_for_held_commands(*this);
  wait_for_device();
}

void lane::note_upstream(abi::list<abi::event> after) {
  for (const abi::event& event : after) {
    if (event.source == nullptr || event.source == this) continue;
    const command* node = as<timeline>(event.source).as_command();
    const lane* other = node != nullptr ? node->owner() : &as<lane>(event.source);
    if (other == nullptr || other == this ||
        other->self_.get() == latest_upstream_.load(std::memory_order_relaxed))
      continue;
    const std::lock_guard lock(the_registry().mutex);
    std::erase_if(upstream_, [&](const link& each) { return *each == nullptr || *each == other; });
    latest_upstream_.store(upstream_.emplace_back(other->self_).get(), std::memory_order_relaxed);
  }
}

std::vector<ref<lane>> lane::upstream_lanes() {
  std::vector<ref<lane>> found;
  if (latest_upstream_.load(std::memory_order_relaxed) == nullptr) return found;
  const std::lock_guard lock(the_registry().mutex);
  for (std::size_t visited = 0; visited <= found.size(); ++visited)
    for (const link& each : (visited == 0 ? this : found[visited - 1].get())->upstream_) {
      lane* other = *each;
      if (other != nullptr && other != this &&
          std::ranges::count(found, other, &ref<lane>::get) == 0 && retain_if_alive(*other))
        found.push_back(ref<lane>::adopt(other));
    }
  return found;
}

void lane::add_error(std::exception_ptr failure) {
  const std::lock_guard lock(errors_mutex_);
  errors_.push_back(std::move(failure));
}

std::vector<std::exception_ptr> lane::take_errors() {
  const std::vector<error> of_stream = stream_->take_errors();
  const std::lock_guard lock(errors_mutex_);
  for (const error& failure : of_stream)
    errors_.push_back(to_sycl_exception(failure, owner_.get()));
  return std::exchange(errors_, {});
}

// What other threads may have been changing is replaced without being destroyed.
void lane::recover_from_fork() {
  is_inherited_ = true;
  std::construct_at(&enqueue_mutex_);
  std::construct_at(&dependencies_);
  std::construct_at(&waiting_for_ticket_);
  watched_ = false;
  if (!device_.owner.is_lost_to_fork) return;
  ++references;  // so that nothing of it is ever given back to the driver
  std::construct_at(&stream_, stream_for_child(device_.owner));
  origin_ = origin::own;
  is_shared_ = false;
}

void lane::report_last_errors() {
  if (!is_inherited_ || on_errors_ || owner_->on_errors()) return report_errors();
  for (const std::exception_ptr& failure : take_errors())
    print_failure("asynchronous error on a queue of the parent process", failure);
}

void lane::report_errors() {
  const std::vector<std::exception_ptr> failures = take_errors();
  if (failures.empty()) return;
  if (const user_function& handler = on_errors_ ? on_errors_ : owner_->on_errors()) {
    const abi::list<std::exception_ptr> list{failures.data(), failures.size()};
    handler(&list);
    return;
  }
  // What the specification asks of the default handler.
  for (const std::exception_ptr& failure : failures)
    print_failure("asynchronous error on a queue without an async_handler", failure);
  std::terminate();
}

}  // namespace spoke::runtime
