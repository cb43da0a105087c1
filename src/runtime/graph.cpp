#include "runtime/graph.hpp"

#include <condition_variable>
#include <set>

#include "runtime/host_threads.hpp"

namespace spoke::runtime {
namespace {

using kind = command::kind;
using stage = command::stage;

struct shared_state {
  std::mutex mutex;
  std::condition_variable progress;
};

shared_state& shared() {
  static shared_state& instance = *new shared_state;
  return instance;
}

// Calls `function` with the lock let go.
template <typename Function>
void unlocked(std::unique_lock<std::mutex>& lock, Function&& function) {
  lock.unlock();
  function();
  lock.lock();
}

}  // namespace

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

void graph::enter(command& node) {
  lane& owner = *node.lane_;
  if (owner.in_order()) {
    if (owner.newest_held_ != nullptr) depend(node, position(owner.newest_held_));
    depend_on_stream(node, owner, owner.last_ticket());
  }
  node.number_ = ++owner.commands_entered_;
  node.older_ = std::exchange(owner.newest_held_, &node);
  (node.older_ != nullptr ? node.older_->newer_ : owner.oldest_held_) = &node;
  owner.held_count_.store(owner.held_count_.load(std::memory_order_relaxed) + 1,
                          std::memory_order_release);
}

void graph::leave_lane(command& node) {
  lane& owner = *node.lane_;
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
  for (ticket finished = 0;; source.wait(finished)) {
    graph edit;
    while (!waiting.empty() && waiting.begin()->first <= finished)
      edit.unblock(*waiting.extract(waiting.begin()).mapped());
    source.watched_ = !waiting.empty();
    if (waiting.empty()) return;
    finished = waiting.begin()->first;
  }
}

void graph::release(command& node) {
  if (node.blockers_ > 1) node.own_borrowed_bytes();
  unblock(node);
}

void graph::unblock(command& node) {
  if (--node.blockers_ != 0) return;
  (first_ready_ ? last_ready_->next_ready_ : first_ready_) = ref(&node);
  last_ready_ = &node;
}

void graph::start(ref<command> node) {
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
  if (node.number_ != 0) leave_lane(node);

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

position graph::keep_until(ref<abi::object> kept, std::span<const position> users) {
  const auto node = make<command>(kind::host_task, nullptr);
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
  node.kind_ = kind::join;
  node.blockers_ = 1;
  node.follows_.clear();
  for (const position& earlier : std::exchange(node.overlaps_, {})) depend(node, earlier);
  unblock(node);
}

void graph::wait_for_host_access(command& node) {
  if (node.current_stage() == stage::held) wait_for_stage(node, stage::running);
  for (const position& in_stream : node.follows_) in_stream.wait();
}

void graph::wait_for_stage(const command& node, stage least) {
  std::unique_lock lock(shared().mutex);
  shared().progress.wait(lock, [&] { return node.current_stage() >= least; });
}

void graph::wait_for_held_commands(const lane& owner) {
  std::unique_lock lock(shared().mutex);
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
