// One thread of low priority, which exists only while it has jobs.
#pragma once

#include <functional>
#include <mutex>

namespace spoke::runtime {

// Jobs run in order and must not throw. Nothing waits for them: at exit, in the child of a fork, or
// if no thread can be started, they are dropped.
void run_in_background(std::function<void()> job);

// The process does not shut down while a job holds this. Once it has the lock, a job must check
// `shutdown_has_begun`.
std::mutex& background_loading();

}  // namespace spoke::runtime
