// Ways for one thread to wait for another.
#pragma once

#include <immintrin.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <climits>
#include <cstddef>
#include <cstdint>

namespace spoke::cpu {

// Processors fetch cache lines in pairs, so data that different threads write stays this far apart.
inline constexpr std::size_t sharing_distance = 128;

// Paces a polling loop. It soon starts to yield, in case the thread it waits for needs this CPU.
class spinner {
 public:
  using duration = std::chrono::nanoseconds;

  // False once it is better to sleep.
  bool spin() {
    const auto now = std::chrono::steady_clock::now();
    if (start_ == decltype(start_){}) start_ = now;
    elapsed_ = now - start_;
    if (elapsed_ < yield_after)
      _mm_pause();
    else
      sched_yield();
    return elapsed_ < sleep_after;
  }

  duration elapsed() const { return elapsed_; }

 private:
  static constexpr duration yield_after = std::chrono::microseconds(20);
  static constexpr duration sleep_after = std::chrono::microseconds(250);

  std::chrono::steady_clock::time_point start_;
  duration elapsed_{};
};

// For sections of a few instructions, where a mutex that sleeps would cost far more than the wait.
class spin_lock {
 public:
  void lock() {
    for (spinner pace; held_.load(std::memory_order_relaxed) || held_.exchange(true);) pace.spin();
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_ = false;
};

// Lets threads sleep until a condition changes. Ringing costs one load while nobody sleeps. The
// condition must be written and read with sequential consistency.
class bell {
 public:
  // May return early.
  template <typename Condition>
  void sleep_unless(Condition holds) {
    const std::uint32_t seen = rings_.load();
    wanted_.store(true);
    if (!holds()) syscall(SYS_futex, &rings_, FUTEX_WAIT_PRIVATE, seen, nullptr);
  }

  void ring() {
    if (!wanted_.load() || !wanted_.exchange(false)) return;
    rings_.fetch_add(1);
    syscall(SYS_futex, &rings_, FUTEX_WAKE_PRIVATE, INT_MAX);
  }

 private:
  std::atomic<std::uint32_t> rings_ = 0;
  std::atomic<bool> wanted_ = false;
};

}  // namespace spoke::cpu
