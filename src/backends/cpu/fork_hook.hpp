#pragma once

#include <functional>
#include <list>

namespace spoke::cpu {

// While it lives, calls a function in the child of each fork, where the other threads are gone.
class fork_hook {
 public:
  explicit fork_hook(std::function<void()> in_child);
  fork_hook(const fork_hook&) = delete;
  fork_hook& operator=(const fork_hook&) = delete;
  ~fork_hook();

 private:
  std::list<std::function<void()>>::iterator entry_;
};

}  // namespace spoke::cpu
