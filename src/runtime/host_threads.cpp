#include "runtime/host_threads.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/errors.hpp"
#include "support/fork.hpp"

namespace spoke::runtime {
namespace {

constexpr std::chrono::seconds idle_lifetime{5};

// Past this many running jobs, further ones wait their turn. If none gets one for a while, the
// running ones may be waiting for them, so the limit doubles.
constexpr std::size_t usual_limit = 256;
constexpr std::size_t final_limit = 16384;
constexpr std::chrono::milliseconds stall{100};

// A destructor of the user's may be waiting for the thread that waits for brief jobs.
constexpr std::chrono::seconds brief_job_limit{10};

struct running_job {
  std::size_t origin;  // numbers the jobs that the program posts; those that they post share it
  at_exit duty;
  const long_wait* wait = nullptr;
};

thread_local running_job* current_job = nullptr;
thread_local bool is_pool_thread = false;

std::size_t own_jobs_to_finish() {
  return current_job != nullptr && current_job->duty == at_exit::finish ? 1 : 0;
}

class thread_pool {
 public:
  void post(std::function<void()> function, at_exit duty) {
    std::unique_lock lock(mutex_);
    jobs_.push_back(
        {std::move(function), duty, current_job != nullptr ? current_job->origin : ++origins_});
    if (duty == at_exit::finish) ++to_finish_;
    provide_thread();
    while (threads_ == 0 && !jobs_.empty()) run_next(lock);
  }

  bool finish(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    return finished_.wait_for(lock, patience, [&] { return to_finish_ <= own_jobs_to_finish(); });
  }

  void finish_brief() {
    std::unique_lock lock(mutex_);
    const std::size_t newest = origins_;
    const auto is_queued = [&](const job& each) { return each.origin <= newest; };
    const auto is_brief = [&](const running_job* each) {
      return each->origin <= newest && (each->wait == nullptr || !each->wait->goes_on());
    };
    job_paused_.wait_for(lock, brief_job_limit, [&] {
      return std::ranges::none_of(jobs_, is_queued) && std::ranges::none_of(running_, is_brief);
    });
  }

  const long_wait* exchange_wait(const long_wait* wait) {
    if (current_job == nullptr) return nullptr;
    const std::lock_guard lock(mutex_);
    job_paused_.notify_all();
    return std::exchange(current_job->wait, wait);
  }

 private:
  struct job {
    std::function<void()> function;
    at_exit duty;
    std::size_t origin;
  };

  // One free thread is enough: when it takes a job it provides the next. A burst of short jobs
  // thus needs few threads, and jobs that block get one each.
  void provide_thread() {
    if (jobs_.empty()) return;
    if (free_ > 0) {
      if (!sleepers_.empty()) sleepers_.back()->notify_one();
    } else if (threads_ < limit_) {
      if (!start_thread(&thread_pool::serve)) return;
      ++threads_;
      ++free_;
    } else if (!is_watched_ && threads_ < final_limit) {
      is_watched_ = start_thread(&thread_pool::watch_for_stall);
    }
  }

  bool start_thread(void (thread_pool::*body)()) try {
    std::thread(body, this).detach();
    return true;
  } catch (const std::system_error&) {
    return false;  // the threads that exist, or else the caller, run the job
  }

  void watch_for_stall() {
    std::unique_lock lock(mutex_);
    while (!jobs_.empty()) {
      const std::size_t before = jobs_started_;
      lock.unlock();
      std::this_thread::sleep_for(stall);
      lock.lock();
      if (jobs_started_ == before) limit_ = std::min(2 * threads_, final_limit);
      provide_thread();
    }
    limit_ = usual_limit;
    is_watched_ = false;
  }

  // Nothing is destroyed: a lost thread may have been halfway through changing it.
  void forget_jobs() {
    std::construct_at(&mutex_);
    std::construct_at(&sleepers_);
    std::construct_at(&finished_);
    std::construct_at(&job_paused_);
    std::construct_at(&jobs_);
    std::construct_at(&running_);
    threads_ = is_pool_thread ? 1 : 0;
    to_finish_ = own_jobs_to_finish();
    free_ = 0;
    limit_ = usual_limit;
    is_watched_ = false;
  }

  bool wait_for_job(std::unique_lock<std::mutex>& lock) {
    if (!jobs_.empty()) return true;
    std::condition_variable posted;
    sleepers_.push_back(&posted);
    const bool has_job = posted.wait_for(lock, idle_lifetime, [&] { return !jobs_.empty(); });
    std::erase(sleepers_, &posted);
    return has_job;
  }

  void serve() {
    is_pool_thread = true;
    std::unique_lock lock(mutex_);
    while (wait_for_job(lock)) {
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
    ++jobs_started_;
    provide_thread();
    running_job self{next.origin, next.duty};
    running_job* const outer = std::exchange(current_job, &self);
    running_.push_back(&self);
    lock.unlock();
    try {
      next.function();
    } catch (...) {
      print_failure("background work failed", std::current_exception());
    }
    next.function = nullptr;
    lock.lock();
    current_job = outer;
    std::erase(running_, &self);
    job_paused_.notify_all();
    if (next.duty == at_exit::finish && --to_finish_ <= 1) finished_.notify_all();
  }

  std::mutex mutex_;
  std::vector<std::condition_variable*> sleepers_;  // the latest is woken, so that others can end
  std::condition_variable finished_;
  std::condition_variable job_paused_;  // or ended
  std::deque<job> jobs_;
  std::vector<running_job*> running_;
  std::size_t origins_ = 0;
  std::size_t threads_ = 0;
  std::size_t free_ = 0;
  std::size_t to_finish_ = 0;
  std::size_t jobs_started_ = 0;
  std::size_t limit_ = usual_limit;
  bool is_watched_ = false;
  fork_hook forked_{[this] { forget_jobs(); }};
};

thread_pool& the_pool() {
  static thread_pool& instance = *new thread_pool;
  return instance;
}

}  // namespace

void run_on_host_thread(std::function<void()> job, at_exit duty) {
  the_pool().post(std::move(job), duty);
}

bool finish_host_jobs(std::chrono::milliseconds patience) { return the_pool().finish(patience); }

long_wait::long_wait(std::function<bool()> is_over)
    : is_over_(std::move(is_over)), outer_(the_pool().exchange_wait(this)) {}

long_wait::~long_wait() { the_pool().exchange_wait(outer_); }

void finish_brief_jobs() {
  if (current_job == nullptr) the_pool().finish_brief();
}

}  // namespace spoke::runtime
