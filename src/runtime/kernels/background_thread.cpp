#include "runtime/kernels/background_thread.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <deque>
#include <memory>
#include <system_error>
#include <thread>

#include "support/fork.hpp"
#include "support/shutdown.hpp"

namespace spoke::runtime {
namespace {

// Beside a busy thread, Linux gives this a tenth of the processor.
constexpr int added_niceness = 10;

struct job_queue {
  fork_safe_mutex mutex;
  std::deque<std::function<void()>> jobs;
  bool has_thread = false;
  std::mutex loading;
  fork_hook in_child{[this] {
    std::construct_at(&jobs);
    std::construct_at(&loading);
    has_thread = false;
  }};
};

job_queue& the_queue() {
  static job_queue& instance = *new job_queue;
  return instance;
}

std::function<void()> take_job() {
  job_queue& queue = the_queue();
  const std::lock_guard lock(queue.mutex);
  queue.has_thread = !queue.jobs.empty() && !shutdown_has_begun();
  if (!queue.has_thread) return {};
  std::function<void()> job = std::move(queue.jobs.front());
  queue.jobs.pop_front();
  return job;
}

void serve() {
  pthread_setname_np(pthread_self(), "spoke-variants");
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + added_niceness);  // of this thread
  while (const std::function<void()> job = take_job()) job();
}

void wait_for_loading() { const std::lock_guard lock(background_loading()); }

}  // namespace

void run_in_background(std::function<void()> job) {
  if (shutdown_has_begun()) return;
  job_queue& queue = the_queue();
  at_shutdown(shutdown_step::stop_compiling, wait_for_loading);
  const std::lock_guard lock(queue.mutex);
  try {
    if (!queue.has_thread) std::thread(serve).detach();
  } catch (const std::system_error&) {
    return;
  }
  queue.has_thread = true;
  queue.jobs.push_back(std::move(job));
}

std::mutex& background_loading() { return the_queue().loading; }

}  // namespace spoke::runtime
