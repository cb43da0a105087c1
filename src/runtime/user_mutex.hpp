// property::buffer::use_mutex: the program and the runtime take turns with a buffer's host memory.
//
// One host task holds the mutexes for a command, since a std::mutex belongs to a thread:
//
//   all that the command waits for -> lock -> copy in -> command -> copy out -> unlock
#pragma once

#include <span>

#include "runtime/storage.hpp"

namespace spoke::runtime {

class user_mutex_plan {
 public:
  // Comes before `plan_requirements` for a command of `owner`, with the same `user` and `needs`.
  user_mutex_plan(graph& edit, lane& owner, lane* user, std::span<const requirement* const> needs,
                  abi::list<abi::event> after);
  user_mutex_plan(const user_mutex_plan&) = delete;

  // Comes after it.
  ~user_mutex_plan();

 private:
  void claim_on_host(command& node);

  graph& edit_;
  lane& owner_;
  std::vector<requirement> shared_;
  ref<command> copied_out_;
  ref<command> holder_;
};

}  // namespace spoke::runtime
