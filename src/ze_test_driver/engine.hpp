// Runs the commands of one queue or immediate list, on a thread of its own.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "ze_test_driver/events.hpp"

namespace spoke::ze_test {

struct command {
  std::vector<std::shared_ptr<event>> waits;
  std::shared_ptr<event> signal;
  std::vector<std::shared_ptr<object>> used;  // with those events
  bool is_barrier = false;                    // it passes no command, and none passes it
  std::function<void()> work;                 // runs without the driver's lock
  std::function<void()> finish;               // runs with it
};

// Used with the driver's lock.
class engine {
 public:
  engine() = default;
  engine(const engine&) = delete;
  ~engine();

  void submit(command next);
  ze_result_t wait(std::uint64_t timeout_ns) const;

  bool is_synchronous = false;

 private:
  struct state {
    std::deque<command> pending;
    std::size_t unfinished = 0;
    bool is_closed = false;
    std::condition_variable_any has_work;
  };

  static void serve(state& own);

  std::shared_ptr<state> state_;  // shared with the thread, once there is one
};

// At exit: waits, without the driver's lock, for the commands that nothing holds back.
void finish_runnable_commands();

}  // namespace spoke::ze_test
