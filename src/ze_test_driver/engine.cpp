#include "ze_test_driver/engine.hpp"

#include <unistd.h>

#include <thread>

#include "ze_test_driver/devices.hpp"

namespace spoke::ze_test {
namespace {

constexpr std::size_t reorder_window = 8;

std::set<const std::deque<command>*>& all_backlogs() {
  static auto& instance = *new std::set<const std::deque<command>*>;
  return instance;
}
std::size_t running_commands = 0;
const pid_t process = getpid();

// The oldest command, or when the driver reorders, the latest that the specification lets go first.
auto next_of(const std::deque<command>& pending) {
  const auto can_start = [](const command& each) {
    return shared().is_lost || std::ranges::all_of(each.waits, &event::is_signalled);
  };
  std::size_t candidates = 1;
  if (machine().reorders && !pending.front().is_barrier)
    while (candidates < std::min(pending.size(), reorder_window) && !pending[candidates].is_barrier)
      ++candidates;
  while (candidates-- != 0)
    if (can_start(pending[candidates])) return pending.begin() + candidates;
  return pending.end();
}

void run(const command& work) {
  const std::uint64_t start = device_ticks();
  try {
    if (work.work && !shared().is_lost) {
      const unlocked scope;
      work.work();
    }
  } catch (const std::exception& failure) {
    report("device lost", failure.what());
    shared().is_lost = true;
  }
  if (work.finish) work.finish();
  if (work.signal) {
    work.signal->is_signalled = true;
    work.signal->times = {start, device_ticks()};
  }
  for (const std::shared_ptr<object>& each : work.used) --each->uses;
}

}  // namespace

engine::~engine() {
  if (!state_) return;
  state_->is_closed = true;
  state_->has_work.notify_one();
}

void engine::submit(command next) {
  if (!state_) {
    auto made = std::make_shared<state>();
    std::thread([made] { serve(*made); }).detach();
    state_ = std::move(made);
    all_backlogs().insert(&state_->pending);
  }
  for (const std::shared_ptr<object>& each : next.used) ++each->uses;
  state_->pending.push_back(std::move(next));
  ++state_->unfinished;
  state_->has_work.notify_one();
  if (machine().reorders) shared().changed.notify_all();  // it may pass one that is held back
}

ze_result_t engine::wait(std::uint64_t timeout_ns) const {
  return wait_until(timeout_ns, [&] { return !state_ || state_->unfinished == 0; });
}

void engine::serve(state& own) {
  std::mutex& mutex = shared().mutex;
  const std::scoped_lock lock(mutex);
  while (!own.pending.empty() || !own.is_closed) {
    if (own.pending.empty()) {
      own.has_work.wait(mutex);
    } else if (const auto next = next_of(own.pending); next == own.pending.end()) {
      shared().changed.wait(mutex);
    } else {
      const command work = std::move(own.pending[next - own.pending.begin()]);
      own.pending.erase(next);
      ++running_commands;
      run(work);
      --running_commands;
      --own.unfinished;
      shared().changed.notify_all();
    }
  }
  all_backlogs().erase(&own.pending);
}

void finish_runnable_commands() {
  if (getpid() != process) return;  // a forked child has none of the threads
  const std::scoped_lock lock(shared().mutex);
  wait_until(UINT64_MAX, [] {
    return running_commands == 0 && std::ranges::all_of(all_backlogs(), [](const auto* each) {
             return each->empty() || next_of(*each) == each->end();
           });
  });
}

}  // namespace spoke::ze_test
