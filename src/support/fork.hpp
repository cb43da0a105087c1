// The child of a fork has only the thread that called it. What the others were doing must either
// have finished before the fork, or be put right in the child.
#pragma once

#include <functional>
#include <mutex>

namespace spoke {

// Between these two, a fork in another thread waits. They nest. What lies between must end without
// the program's help, and must not wait for a driver's threads, which may fork too.
void begin_fork_delay() noexcept;
void end_fork_delay() noexcept;

class fork_delay {
 public:
  fork_delay() noexcept { begin_fork_delay(); }
  fork_delay(const fork_delay&) = delete;
  fork_delay& operator=(const fork_delay&) = delete;
  ~fork_delay() { end_fork_delay(); }
};

// Delays forks while it is held, so a child finds it free and what it guards whole.
class fork_safe_mutex {
 public:
  void lock() {
    begin_fork_delay();
    mutex_.lock();
  }
  void unlock() {
    mutex_.unlock();
    end_fork_delay();
  }

  // For a thread that only reads and waits on a condition. A hook must then make it anew.
  std::mutex& without_delay() { return mutex_; }

 private:
  std::mutex mutex_;
};

// While it lives, calls a function in the child of each fork. Older hooks come first.
class fork_hook {
 public:
  explicit fork_hook(std::function<void()> in_child);
  fork_hook(const fork_hook&) = delete;
  fork_hook& operator=(const fork_hook&) = delete;
  ~fork_hook();

 private:
  friend struct fork_hooks;

  std::function<void()> in_child_;
  fork_hook* older_ = nullptr;
  fork_hook* newer_ = nullptr;
};

}  // namespace spoke
