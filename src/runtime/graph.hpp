// Holds commands back until what they depend on allows them to start.
//
// A device command enters its stream as soon as each dependency is finished or is in a stream of
// the same context. Everything else waits here, so that no stream ever waits for the host.
#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/command.hpp"

namespace spoke::runtime {

// An object of this class is one edit of the process's graph. It holds the lock that guards
// commands and the state of buffers, and when it ends it starts the commands that became ready.
class graph {
 public:
  graph();
  graph(const graph&) = delete;
  ~graph();

  // To plan a new command: `enter` it if a queue is to wait for it, add what it depends on, and
  // `release` it.
  void enter(command& node);
  void depend(command& node, const position& earlier);
  void depend_on_event(command& node, const position& earlier);
  void release(command& node);

  // Lets go of `kept` once all of `users` have finished, and gives the point at which it has.
  position keep_until(ref<abi::object> kept, std::span<const position> users,
                      std::uintptr_t user_code = 0);
  // The same for a native kernel, whose owner may destroy it once the queue has been waited for.
  void keep_code_until(ref<abi::object> code, command& user);

  void end_host_access(command& node);
  // In place of `release`: the access never starts.
  void withdraw_host_access(command& node);

  using command_test = std::function<bool(const command&)>;

  // Whether such a command is the host task that this thread runs, or cannot start before it ends.
  bool current_task_holds_back(const command_test& is_wanted) const;

  // Makes a wait for that task's queue last until `end_extension`. Null if it has no queue.
  ref<command> extend_current_task();
  void end_extension(command& node) { unblock(node); }

  // These take the lock themselves.
  static void wait_for_host_access(command& node);
  static void wait_for_stage(const command& node, command::stage least);
  static void wait_for_held_commands(const lane& owner);
  static void wait_for_kept_code(const lane& owner);
  static std::vector<position> wait_list_of(const command& node);
  static std::vector<position> unfinished_commands(const command_test& is_wanted);

  // Waits until no host thread has work, or else, if other threads of the program keep submitting,
  // for what was submitted before the call.
  static void finish_at_exit();

  // These throw if this thread runs a host task that the wait would wait for.
  static void refuse_endless_wait(const command& awaited);
  static void refuse_endless_wait(const lane& awaited);

  // Slows a submitter whose queue holds a long backlog, for as long as that keeps getting shorter.
  static void limit_backlog(lane& owner);

 private:
  void follow_barriers(command& node);
  void depend_on_stream(command& node, lane& source, ticket point);
  void unblock(command& node);
  void start(ref<command> node);
  void settle(command& node, command::stage outcome);
  static void leave_lane(command& node);
  static void watch(lane& source);
  static void forget_unsettled(command& node);
  static void recover_from_fork();

  struct shared_state;
  static shared_state& shared();

  destruction_delay delay_;
  std::unique_lock<fork_safe_mutex> lock_;
  ref<command> first_ready_;
  command* last_ready_ = nullptr;
  std::vector<ref<lane>> to_watch_;
};

}  // namespace spoke::runtime
