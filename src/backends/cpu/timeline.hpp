// Runs a stream's commands in order.
//
// Whichever thread takes the wheel is the driver: a worker, or a thread that waits. It runs small
// commands alone and shares large ones with the pool. Other waiting threads join in on those.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "backend/stream.hpp"
#include "backends/cpu/command_ring.hpp"
#include "backends/cpu/job.hpp"
#include "backends/cpu/pool.hpp"
#include "backends/cpu/waiting.hpp"
#include "support/fork.hpp"

namespace spoke::cpu {

class timeline;

struct milestone {
  std::shared_ptr<timeline> line;
  backend::ticket position = 0;
};

class command {
 public:
  virtual ~command() = default;

  // What it throws becomes one of the stream's errors.
  virtual void execute(timeline& line) = 0;

  // What another timeline must have reached first.
  virtual const milestone* prerequisite() const { return nullptr; }
};

class timeline final : public client {
 public:
  explicit timeline(pool& threads) : pool_(threads) {}

  // For the submitting thread. A command is built in reserved memory, then committed.
  backend::ticket last_submitted() const { return submitted_.load(std::memory_order_relaxed); }
  bool is_idle() const { return !has_driver_.load() && reached(last_submitted()); }
  backend::ticket run_while_idle(command& work);
  std::byte* reserve(std::size_t bytes);
  backend::ticket commit();

  // For the command that is executing.
  void run(task& work, const division& plan);
  std::byte* scratch(std::size_t bytes);

  // For any thread.
  bool reached(backend::ticket position) const { return finished_.load() >= position; }
  void wait(backend::ticket position);
  std::vector<error> take_errors();

 private:
  struct goal {
    timeline* line;
    backend::ticket position;
    bool is_driver = false;
    std::shared_ptr<timeline> keep_alive = nullptr;
  };

  struct alignas(sharing_distance) scratch_block {
    std::byte bytes[sharing_distance];
  };

  void attend() noexcept override;
  static void pursue(goal current);
  milestone assist(goal& aim);
  milestone drive(backend::ticket position);
  bool take_wheel() { return !has_driver_.load() && !has_driver_.exchange(true); }
  void execute(command& work) noexcept;
  void set_obstacle(milestone obstacle);
  void abandon_after_fork();

  pool& pool_;

  alignas(sharing_distance) std::atomic<backend::ticket> submitted_ = 0;
  backend::ticket known_finished_ = 0;  // spares the submitter the driver's cache line
  command_ring ring_;

  alignas(sharing_distance) std::atomic<bool> has_driver_ = false;
  std::atomic<bool> has_obstacle_ = false;
  std::atomic<bool> has_errors_ = false;

  alignas(sharing_distance) std::atomic<backend::ticket> finished_ = 0;
  bell changed_;

  alignas(sharing_distance) job job_;
  std::vector<scratch_block> scratch_;

  spin_lock lock_;      // guards the two below
  milestone obstacle_;  // what the driver is waiting for
  std::vector<error> errors_;

  fork_hook fork_hook_{[this] { abandon_after_fork(); }};
};

}  // namespace spoke::cpu
