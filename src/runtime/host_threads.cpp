#include "runtime/host_threads.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

#include "runtime/errors.hpp"

namespace spoke::runtime {
namespace {

constexpr std::chrono::seconds idle_lifetime{5};

thread_local bool in_job_to_finish = false;

class thread_pool {
 public:
  void post(std::function<void()> function, at_exit duty) {
    std::unique_lock lock(mutex_);
    jobs_.push_back({std::move(function), duty});
    if (duty == at_exit::finish) ++to_finish_;
    provide_thread();
    while (threads_ == 0 && !jobs_.empty()) run_next(lock);
  }

  void finish() {
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [&] { return to_finish_ <= (in_job_to_finish ? 1U : 0U); });
  }

 private:
  struct job {
    std::function<void()> function;
    at_exit duty;
  };

  // One free thread is enough: when it takes a job it provides the next. A burst of short jobs
  // thus needs few threads, and jobs that block get one each.
  void provide_thread() {
    if (jobs_.empty()) return;
    if (free_ > 0) {
      posted_.notify_one();
    } else if (threads_ < max_host_threads) {
      try {
        std::thread([this] { serve(); }).detach();
      } catch (const std::system_error&) {
        return;  // the threads that exist, or else the caller, run the job
      }
      ++threads_;
      ++free_;
    }
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (posted_.wait_for(lock, idle_lifetime, [&] { return !jobs_.empty(); })) {
      --free_;
      run_next(lock);
      ++free_;
    }
    --free_;
    --threads_;
  }

  void run_next(std::unique_lock<std::mutex>& lock) {
    job next = std::move(jobs_.front());
    jobs_.pop_front();
    provide_thread();
    lock.unlock();
    in_job_to_finish = next.duty == at_exit::finish;
    try {
      next.function();
    } catch (...) {
      print_failure("background work failed", std::current_exception());
    }
    next.function = nullptr;
    in_job_to_finish = false;
    lock.lock();
    if (next.duty == at_exit::finish && --to_finish_ <= 1) finished_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  std::deque<job> jobs_;
  std::size_t threads_ = 0;
  std::size_t free_ = 0;
  std::size_t to_finish_ = 0;
};

thread_pool& the_pool() {
  static thread_pool& instance = *new thread_pool;
  return instance;
}

}  // namespace

void run_on_host_thread(std::function<void()> job, at_exit duty) {
  the_pool().post(std::move(job), duty);
}

void finish_host_jobs() { the_pool().finish(); }

}  // namespace spoke::runtime
