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

}  // namespace spoke::runtime
