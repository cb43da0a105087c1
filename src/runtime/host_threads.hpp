// The threads that run host tasks and wait for devices. They start on demand and end when idle.
#pragma once

#include <chrono>
#include <functional>

namespace spoke::runtime {

enum class at_exit : bool { abandon, finish };

// A job may block without holding up the others. If the system gives no thread at all, the caller
// runs it.
void run_on_host_thread(std::function<void()> job, at_exit duty = at_exit::finish);

// Waits for the jobs that are to finish at exit, but for the caller's own. False if some are left.
bool finish_host_jobs(std::chrono::milliseconds patience);

// While one exists, its thread's job may take any time: it runs the user's code, or waits for
// something of which `is_over` tells the end. That must neither block nor post a job.
class long_wait {
 public:
  explicit long_wait(std::function<bool()> is_over = nullptr);
  long_wait(const long_wait&) = delete;
  ~long_wait();

  bool goes_on() const { return !is_over_ || !is_over_(); }

 private:
  std::function<bool()> is_over_;
  const long_wait* outer_;
};

// A job holds its objects for a moment after its work shows as finished. This waits until each
// earlier job has let go of them or is in a long wait. It does nothing on a host thread.
void finish_brief_jobs();

}  // namespace spoke::runtime
