#include "backends/cpu/timeline.hpp"

#include <mutex>
#include <new>
#include <utility>

#include "backends/cpu/threads.hpp"

namespace spoke::cpu {

using backend::ticket;

ticket timeline::run_while_idle(command& work) {
  execute(work);
  // In this order, no other thread ever sees an unfinished command.
  const ticket position = last_submitted() + 1;
  finished_.store(position, std::memory_order_release);
  submitted_.store(position, std::memory_order_release);
  return known_finished_ = position;
}

std::byte* timeline::reserve(std::size_t bytes) {
  pool_.start();
  const ticket next = last_submitted() + 1;
  if (!has_driver_.load()) known_finished_ = finished_.load();
  for (;;) {
    if (std::byte* record = ring_.reserve(bytes, next, known_finished_)) return record;
    wait(known_finished_ + (next - known_finished_) / 2);
    known_finished_ = finished_.load();
  }
}

ticket timeline::commit() {
  const ticket position = last_submitted() + 1;
  submitted_.store(position);
  if (!has_driver_.load()) pool_.call_worker(*this);
  return position;
}

void timeline::run(task& work, const division& plan) {
  if (plan.parts == 1) return work.run(0, plan.units);
  job_.start(work, plan, finished_.load() + 1);
  pool_.run(job_, changed_);
}

std::byte* timeline::scratch(std::size_t bytes) {
  const std::size_t blocks = bytes / sizeof(scratch_block) + 1;
  if (scratch_.size() < blocks) scratch_ = std::vector<scratch_block>(blocks);
  scratch_.front() = {};  // a kernel that failed may have left it otherwise
  return scratch_.front().bytes;
}

void timeline::wait(ticket position) {
  if (!reached(position)) pursue({this, position});
}

void timeline::attend() noexcept {
  const ticket position = submitted_.load();
  if (!reached(position) && take_wheel()) pursue({this, position, true});
}

// A loop, not recursion: streams can follow one another in chains of any length.
void timeline::pursue(goal current) {
  std::vector<goal> postponed;
  for (;;) {
    milestone obstacle;
    if (!current.is_driver) obstacle = current.line->assist(current);
    if (current.is_driver) obstacle = current.line->drive(current.position);
    if (obstacle.line != nullptr) {
      postponed.push_back(std::move(current));
      current = {obstacle.line.get(), obstacle.position, false, obstacle.line};
    } else if (postponed.empty()) {
      return;
    } else {
      current = std::move(postponed.back());
      postponed.pop_back();
    }
  }
}

// Returns once the goal is reached, this thread is the driver, or the driver has met an obstacle.
milestone timeline::assist(goal& aim) {
  const bool can_run = stack_has_room_for_kernels() && pool_.lets_caller_drive();
  for (spinner pace; !reached(aim.position);) {
    if (can_run && take_wheel()) {
      aim.is_driver = true;
      break;
    }
    if (can_run && has_obstacle_.load()) {
      const std::lock_guard lock(lock_);
      // Once the goal is reached, the obstacle is a later command's and may depend on this thread.
      if (obstacle_.line != nullptr && !obstacle_.line->reached(obstacle_.position) &&
          !reached(aim.position))
        return obstacle_;
    }
    if (!(can_run && pool_.help(job_, aim.position))) {
      if (pace.spin()) continue;
      changed_.sleep_unless([&] {
        return reached(aim.position) ||
               (can_run && (!has_driver_.load() || has_obstacle_.load() || pool_.could_help(job_)));
      });
    }
    pace = {};
  }
  return {};
}

// Gives up the wheel, unless it returns an obstacle.
milestone timeline::drive(ticket position) {
  const pool::visit stay(pool_);
  if (has_obstacle_.load()) set_obstacle({});
  for (ticket next = finished_.load() + 1; next <= position; ++next) {
    command& work = *std::launder(reinterpret_cast<command*>(ring_.at(next)));
    const milestone* needed = work.prerequisite();
    if (needed != nullptr && !needed->line->reached(needed->position)) {
      set_obstacle(*needed);
      changed_.ring();
      return *needed;
    }
    execute(work);
    work.~command();
    finished_.store(next);
    changed_.ring();
  }
  has_driver_.store(false);
  if (!reached(submitted_.load())) {
    pool_.call_worker(*this);
    changed_.ring();
  }
  return {};
}

void timeline::execute(command& work) noexcept {
  const auto report = [&](const error& failure) {
    const std::lock_guard lock(lock_);
    errors_.push_back(failure);
    has_errors_.store(true);
  };
  try {
    work.execute(*this);
  } catch (const error& failure) {
    report(failure);
  } catch (const std::exception&) {
    report({error_kind::memory_allocation,
            "the CPU device had too little memory to start a command. Free some memory."});
  }
}

void timeline::set_obstacle(milestone obstacle) {
  const std::lock_guard lock(lock_);
  std::swap(obstacle_, obstacle);
  has_obstacle_.store(obstacle_.line != nullptr);
}

std::vector<error> timeline::take_errors() {
  if (!has_errors_.load()) return {};
  const std::lock_guard lock(lock_);
  has_errors_.store(false);
  return std::exchange(errors_, {});
}

// What the lost threads were changing is replaced without being destroyed.
void timeline::abandon_after_fork() {
  forget_place_in_line();
  has_driver_ = has_obstacle_ = false;
  std::construct_at(&obstacle_);
  lock_.unlock();
  std::construct_at(&job_);
  std::construct_at(&scratch_);
  if (!has_errors_ || !reached(last_submitted())) std::construct_at(&errors_);
  if (reached(last_submitted())) {
    submitted_ = finished_.load();  // `run_while_idle` may have been between the two
    return;
  }
  errors_.emplace_back(error_kind::runtime,
                       "the process forked while this queue had unfinished work, which does not "
                       "continue in the child. Wait for the queue before calling fork.");
  has_errors_ = true;
  finished_ = last_submitted();
}

}  // namespace spoke::cpu
