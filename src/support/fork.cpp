#include "support/fork.hpp"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>
#include <utility>

namespace spoke {

struct fork_hooks {
  static inline constinit fork_safe_mutex mutex;
  static inline constinit fork_hook* oldest = nullptr;
  static inline constinit fork_hook* newest = nullptr;

  static void run() {
    for (fork_hook* each = oldest; each != nullptr; each = each->newer_) each->in_child_();
  }
};

namespace {

// The number of threads in a delay, and two flags.
constexpr std::uint32_t fork_waits = 1U << 30;
constexpr std::uint32_t fork_runs = 1U << 31;
constinit std::atomic<std::uint32_t> gate = 0;

thread_local unsigned depth = 0;
thread_local bool has_closed_gate = false;

// A thread lets a waiting fork go first, but only for this long: the delay that the fork waits for
// may itself be waiting for a lock of this thread's, such as the dynamic loader's.
constexpr std::chrono::seconds patience{1};

void pause() { std::this_thread::sleep_for(std::chrono::microseconds(50)); }

[[gnu::cold]] void enter_after_fork() {
  --gate;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (;; pause()) {
    const std::uint32_t obstacles =
        std::chrono::steady_clock::now() < deadline ? fork_waits | fork_runs : fork_runs;
    std::uint32_t seen = gate.load();
    if ((seen & obstacles) == 0 && gate.compare_exchange_strong(seen, seen + 1)) return;
  }
}

// A fork from within a delay is a driver's, which starts a tool and has no use for Spoke.
void before_fork() {
  has_closed_gate = depth == 0;
  if (!has_closed_gate) return;
  while ((gate.fetch_or(fork_waits) & fork_waits) != 0) pause();
  for (std::uint32_t empty = fork_waits; !gate.compare_exchange_strong(empty, empty | fork_runs);
       empty = fork_waits)
    pause();
  depth = 1;
}

void in_parent() {
  if (!has_closed_gate) return;
  depth = 0;
  gate &= ~(fork_waits | fork_runs);
}

void in_child() {
  gate = has_closed_gate ? 0 : 1;
  if (!has_closed_gate) return;
  fork_hooks::run();
  depth = 0;
}

__attribute__((constructor)) void watch_forks() {
  pthread_atfork(before_fork, in_parent, in_child);
}

}  // namespace

void begin_fork_delay() noexcept {
  if (depth++ == 0 && gate++ >= fork_waits) enter_after_fork();
}

void end_fork_delay() noexcept {
  if (--depth == 0) --gate;
}

fork_hook::fork_hook(std::function<void()> in_child) : in_child_(std::move(in_child)) {
  const std::lock_guard lock(fork_hooks::mutex);
  older_ = std::exchange(fork_hooks::newest, this);
  (older_ != nullptr ? older_->newer_ : fork_hooks::oldest) = this;
}

fork_hook::~fork_hook() {
  const std::lock_guard lock(fork_hooks::mutex);
  (older_ != nullptr ? older_->newer_ : fork_hooks::oldest) = newer_;
  (newer_ != nullptr ? newer_->older_ : fork_hooks::newest) = older_;
}

}  // namespace spoke
