// Holds commands back until what they depend on allows them to start.
//
// A device command enters its stream as soon as each dependency is finished or is in a stream of
// the same context. Everything else waits here, so that no stream ever waits for the host.
#pragma once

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
  position keep_until(ref<abi::object> kept, std::span<const position> users);
  // The same for a native kernel, whose owner may destroy it once the queue has been waited for.
  void keep_code_until(ref<abi::object> code, command& user);

  void end_host_access(command& node);

  // These take the lock themselves.
  static void wait_for_host_access(command& node);
  static void wait_for_stage(const command& node, command::stage least);
  static void wait_for_held_commands(const lane& owner);
  static void wait_for_kept_code(const lane& owner);
  static std::vector<position> wait_list_of(const command& node);

 private:
  void depend_on_stream(command& node, lane& source, ticket point);
  void unblock(command& node);
  void start(ref<command> node);
  void settle(command& node, command::stage outcome);
  static void leave_lane(command& node);
  static void watch(lane& source);

  destruction_delay delay_;
  std::unique_lock<std::mutex> lock_;
  ref<command> first_ready_;
  command* last_ready_ = nullptr;
  std::vector<ref<lane>> to_watch_;
};

}  // namespace spoke::runtime
