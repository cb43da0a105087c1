#include "runtime/graph.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <set>
#include <unordered_set>

#include "runtime/errors.hpp"
#include "runtime/host_threads.hpp"

namespace spoke::runtime {
namespace {

using kind = command::kind;
using stage = command::stage;

constexpr std::size_t long_backlog = 4096;
constexpr std::chrono::milliseconds stall{10};

// Calls `function` with the lock let go.
template <typename Function>
void unlocked(std::unique_lock<fork_safe_mutex>& lock, Function&& function) {
  lock.unlock();
  function();
  lock.lock();
}

}  // namespace

struct graph::shared_state {
  fork_safe_mutex mutex;
  std::condition_variable progress;
  command* newest_unsettled = nullptr;
  std::uint64_t entered_by_program = 0;  // and not by its host tasks
  fork_hook forked{recover_from_fork};
};

graph::shared_state& graph::shared() {
  static shared_state& instance = *new shared_state;
  return instance;
}

graph::graph() : lock_(shared().mutex) {}

graph::~graph() {
  while (first_ready_ || !to_watch_.empty()) {
    if (!to_watch_.empty()) {
      const ref<lane> source = std::move(to_watch_.back());
      to_watch_.pop_back();
      unlocked(lock_, [&] { run_on_host_thread([source] { watch(*source); }); });
    } else {
      ref<command> node = std::move(first_ready_);
      first_ready_ = std::move(node->next_ready_);
      start(std::move(node));
    }
  }
}

// In its lane's one stream, a barrier needs nothing more to follow what is already there.
void graph::follow_barriers(command& node) {
  lane& owner = *node.lane_;
  depend(node, position(owner.held_barrier_.load()));
  if (owner.barrier_ticket_ != 0) depend_on_stream(node, owner, owner.barrier_ticket_);
  if (node.barrier == command::barrier_kind::none) return;
  if (node.barrier == command::barrier_kind::full)
    for (command* each = owner.newest_held_; each != nullptr; each = each->older_) {
      depend(node, position(each));
      if (each->barrier == command::barrier_kind::full) break;
    }
  owner.held_barrier_ = &node;
}

void graph::enter(command& node) {
  lane& owner = *node.lane_;
  if (owner.in_order()) {
    if (owner.newest_held_ != nullptr) depend(node, position(owner.newest_held_));
    depend_on_stream(node, owner, owner.last_ticket());
  } else {
    follow_barriers(node);
  }
  if (command::current_task() == nullptr) ++shared().entered_by_program;
  node.number_ = ++owner.commands_entered_;
  node.older_ = std::exchange(owner.newest_held_, &node);
  (node.older_ != nullptr ? node.older_->newer_ : owner.oldest_held_) = &node;
  owner.held_count_.store(owner.held_count_.load(std::memory_order_relaxed) + 1,
                          std::memory_order_release);
}

void graph::leave_lane(command& node) {
  lane& owner = *node.lane_;
  if (node.barrier != command::barrier_kind::none) {
    owner.barrier_ticket_ = std::max(owner.barrier_ticket_, node.ticket_);
    if (owner.held_barrier_ == &node) owner.held_barrier_ = nullptr;
  }
  (node.older_ != nullptr ? node.older_->newer_ : owner.oldest_held_) = node.newer_;
  (node.newer_ != nullptr ? node.newer_->older_ : owner.newest_held_) = node.older_;
  owner.held_count_.store(owner.held_count_.load(std::memory_order_relaxed) - 1,
                          std::memory_order_release);
}

void graph::depend(command& node, const position& earlier) {
  if (!earlier.source || earlier.source.get() == &node) return;
  command* other = earlier.source->as_command();
  if (other == nullptr)
    return depend_on_stream(node, as<lane>(earlier.source.get()), earlier.point);

  const stage progress = other->current_stage();
  if (progress == stage::done) return;
  if (progress == stage::issued) return depend_on_stream(node, *other->lane_, other->ticket_);
  if (node.kind_ == kind::host_access && other->thread_ == node.thread_) {
    node.overlaps_.push_back(earlier);  // the thread would wait for itself
    return;
  }
  if (node.lane_ && other->number_ != 0) node.wait_list_.push_back(earlier);
  other->successors_.emplace_back(&node);
  ++node.blockers_;
}

void graph::depend_on_event(command& node, const position& earlier) {
  const std::size_t listed = node.wait_list_.size();
  depend(node, earlier);
  if (earlier.source && node.wait_list_.size() == listed) node.wait_list_.push_back(earlier);
}

void graph::depend_on_stream(command& node, lane& source, ticket point) {
  const bool on_device = node.kind_ == kind::device;
  if ((on_device && node.lane_.get() == &source) || source.reached(point)) return;
  if (node.kind_ == kind::host_access ||
      (on_device && &node.lane_->owner() == &source.owner() && source.can_be_followed())) {
    node.follows_.emplace_back(&source, point);
    return;
  }
  source.waiting_for_ticket_.emplace(point, &node);
  ++node.blockers_;
  if (!std::exchange(source.watched_, true)) to_watch_.emplace_back(&source);
}

// One thread for each stream, however many commands wait for it.
void graph::watch(lane& source) {
  auto& waiting = source.waiting_for_ticket_;
  const auto wait = [&](ticket point) {
    const long_wait for_device([&] { return source.reached(point); });
    source.wait(point);
  };
  for (ticket finished = 0;; wait(finished)) {
    graph edit;
    while (!waiting.empty() && waiting.begin()->first <= finished)
      edit.unblock(*waiting.extract(waiting.begin()).mapped());
    source.watched_ = !waiting.empty();
    if (waiting.empty()) return;
    finished = waiting.begin()->first;
  }
}

void graph::release(command& node) {
  node.older_unsettled_ = std::exchange(shared().newest_unsettled, &node);
  if (node.older_unsettled_ != nullptr) node.older_unsettled_->newer_unsettled_ = &node;
  if (node.blockers_ > 1) node.own_borrowed_bytes();
  unblock(node);
}

void graph::forget_unsettled(command& node) {
  command* const older = node.older_unsettled_;
  command* const newer = node.newer_unsettled_;
  if (older != nullptr) older->newer_unsettled_ = newer;
  (newer != nullptr ? newer->older_unsettled_ : shared().newest_unsettled) = older;
  if (node.number_ != 0) leave_lane(node);
}

// Only the forking thread's own host task and host accesses go on. The other commands count as
// finished, and are never destroyed: that would run the destructors of what their tasks capture.
void graph::recover_from_fork() {
  std::construct_at(&shared().mutex);
  std::construct_at(&shared().progress);
  const error lost(error_kind::runtime,
                   "the process forked while this queue had unfinished work, which does not "
                   "continue in the child. Wait for the queue before calling fork.");
  std::unordered_set<lane*> told;
  for (command* next = shared().newest_unsettled; next != nullptr;) {
    command& node = *std::exchange(next, next->older_unsettled_);
    std::construct_at(&node.successors_);
    if (&node == command::current_task() ||
        (node.kind_ == kind::host_access && node.thread_ == std::this_thread::get_id()))
      continue;
    ++node.references;
    if (node.is_transfer) std::construct_at(&node.loss_, std::make_shared<error>(lost));
    node.stage_ = stage::done;
    forget_unsettled(node);
    if (node.number_ != 0 && told.insert(node.owner()).second)
      node.owner()->add_error(to_sycl_exception(lost, &node.owner()->owner()));
  }
}

void graph::unblock(command& node) {
  if (--node.blockers_ != 0) return;
  (first_ready_ ? last_ready_->next_ready_ : first_ready_) = ref(&node);
  last_ready_ = &node;
}

void graph::start(ref<command> node) {
  node->inherit_loss();
  switch (node->kind_) {
    case kind::device:
      unlocked(lock_, [&] { node->issue(); });
      node->follows_.clear();
      return settle(*node, stage::issued);
    case kind::host_task:
      return unlocked(lock_, [&] {
        run_on_host_thread([node] {
          node->begin_task();
          if (node->profile_) {  // a thread may be waiting for the time
            const std::lock_guard lock(shared().mutex);
            shared().progress.notify_all();
          }
          node->run_task();
          graph().settle(*node, stage::done);
        });
      });
    case kind::host_access:
      node->stage_.store(stage::running, std::memory_order_release);
      return shared().progress.notify_all();
    case kind::join:
      return settle(*node, stage::done);
  }
}

void graph::settle(command& node, stage outcome) {
  node.stage_.store(outcome, std::memory_order_release);
  forget_unsettled(node);

  // A command that kept its predecessors would keep a whole chain.
  for (position& earlier : node.wait_list_)
    if (const command* other = earlier.source->as_command())
      earlier = other->current_stage() == stage::issued
                    ? position(other->lane_.get(), other->ticket_)
                    : position();

  for (const ref<command>& next : std::exchange(node.successors_, {})) {
    if (outcome == stage::issued) depend_on_stream(*next, *node.lane_, node.ticket_);
    unblock(*next);
  }
  shared().progress.notify_all();
}

position graph::keep_until(ref<abi::object> kept, std::span<const position> users,
                           std::uintptr_t user_code) {
  const auto node = make<command>(kind::host_task, nullptr);
  node->user_code = user_code;
  node->kept = std::move(kept);
  for (const position& user : users) depend(*node, user);
  release(*node);
  return position(node.get());
}

void graph::keep_code_until(ref<abi::object> code, command& user) {
  lane& owner = *user.lane_;
  const position users[] = {position(&user), owner.code_released_};
  owner.code_released_ = keep_until(std::move(code), users);
  owner.has_kept_code_.store(true, std::memory_order_release);
}

void graph::wait_for_kept_code(const lane& owner) {
  std::unique_lock lock(shared().mutex);
  const position latest = owner.code_released_;
  lock.unlock();
  latest.wait();
}

// Later commands depend on this access alone, so it lasts as long as those that it overlaps.
void graph::end_host_access(command& node) {
  if (node.current_stage() == stage::done) return;  // it was another thread's, before a fork
  node.kind_ = kind::join;
  node.blockers_ = 1;
  node.follows_.clear();
  for (const position& earlier : std::exchange(node.overlaps_, {})) depend(node, earlier);
  unblock(node);
}

void graph::withdraw_host_access(command& node) {
  node.kind_ = kind::join;
  for (std::vector<position>* others : {&node.overlaps_, &node.follows_})
    for (const position& earlier : std::exchange(*others, {})) depend(node, earlier);
  release(node);
}

bool graph::current_task_holds_back(const command_test& is_wanted) const {
  if (command::current_task() == nullptr) return false;
  std::vector<const command*> unvisited{command::current_task()};
  std::unordered_set<const command*> seen;
  while (!unvisited.empty()) {
    const command& node = *unvisited.back();
    unvisited.pop_back();
    if (is_wanted(node)) return true;
    for (const ref<command>& next : node.successors_)
      if (seen.insert(next.get()).second) unvisited.push_back(next.get());
  }
  return false;
}

void graph::refuse_endless_wait(const command& awaited) {
  if (!awaited.left_the_runtime() && command::current_task() != nullptr &&
      graph().current_task_holds_back([&](const command& each) { return &each == &awaited; }))
    fail(error_kind::invalid,
         "a host task waited for a command that cannot finish before the task does. Submit that "
         "command to another queue and without the task's buffers, or do not wait for it.");
}

void graph::refuse_endless_wait(const lane& awaited) {
  if (command::current_task() != nullptr &&
      graph().current_task_holds_back(
          [&](const command& each) { return each.owner() == &awaited && each.number_ != 0; }))
    fail(error_kind::invalid,
         "a host task waited for its own queue, or for one with a command that depends on the "
         "task, which would wait for the task. Wait for the events that it needs instead.");
}

// It takes the task's number, so a wait that has begun already covers it.
ref<command> graph::extend_current_task() {
  auto& task = const_cast<command&>(*command::current_task());
  if (task.number_ == 0) return {};
  lane& owner = *task.lane_;
  auto node = make<command>(kind::join, &owner);
  node->number_ = task.number_;
  node->user_code = task.user_code;
  node->newer_ = &task;
  node->older_ = std::exchange(task.older_, node.get());
  (node->older_ != nullptr ? node->older_->newer_ : owner.oldest_held_) = node.get();
  ++owner.held_count_;
  ++node->blockers_;
  release(*node);
  return node;
}

void graph::limit_backlog(lane& owner) {
  if (owner.held_count_.load(std::memory_order_relaxed) < long_backlog ||
      command::current_task() != nullptr)
    return;
  std::unique_lock lock(shared().mutex.without_delay());
  const auto commands_left = [&] { return owner.commands_entered_ - owner.held_count_; };
  while (owner.held_count_ > long_backlog / 2 && commands_left() != owner.left_at_stall_) {
    const std::uint64_t before = commands_left();
    // The backlog may be waiting for this very thread.
    if (!shared().progress.wait_for(lock, stall, [&] { return commands_left() != before; }))
      owner.left_at_stall_ = before;
  }
}

std::vector<position> graph::unfinished_commands(const command_test& is_wanted) {
  std::vector<position> found;
  const std::lock_guard lock(shared().mutex);
  for (command* each = shared().newest_unsettled; each != nullptr; each = each->older_unsettled_)
    if (each != command::current_task() && is_wanted(*each)) found.emplace_back(each);
  return found;
}

void graph::finish_at_exit() {
  const auto submissions = [] {
    const graph edit;
    return shared().entered_by_program;
  };
  const std::uint64_t before = submissions();
  const std::vector<position> earlier =
      unfinished_commands([](const command& each) { return each.number_ != 0; });
  while (!finish_host_jobs(stall))
    if (submissions() != before && std::ranges::all_of(earlier, &position::reached)) return;
}

void graph::wait_for_host_access(command& node) {
  if (node.current_stage() == stage::held) wait_for_stage(node, stage::running);
  for (const position& in_stream : node.follows_) in_stream.wait();
}

void graph::wait_for_stage(const command& node, stage least) {
  std::unique_lock lock(shared().mutex.without_delay());
  shared().progress.wait(lock, [&] { return node.current_stage() >= least; });
}

void graph::wait_for_held_commands(const lane& owner) {
  std::unique_lock lock(shared().mutex.without_delay());
  const std::uint64_t newest = owner.commands_entered_;
  shared().progress.wait(
      lock, [&] { return owner.oldest_held_ == nullptr || owner.oldest_held_->number_ > newest; });
}

std::vector<position> graph::wait_list_of(const command& node) {
  std::vector<position> distinct;
  std::set<std::pair<const timeline*, ticket>> seen;
  const std::lock_guard lock(shared().mutex);
  for (const position& earlier : node.wait_list_)
    if (seen.emplace(earlier.source.get(), earlier.point).second) distinct.push_back(earlier);
  return distinct;
}

}  // namespace spoke::runtime
