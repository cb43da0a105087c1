// A node of the graph: work that uses buffers, runs on the host, is profiled, or has to wait.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <thread>
#include <vector>

#include "runtime/lane.hpp"

namespace spoke::runtime {

class command final : public timeline {
 public:
  enum class kind : std::uint8_t {
    device,       // enters its lane's stream
    host_task,    // runs on a host thread
    host_access,  // lasts until its owner ends it
    join          // only waits
  };

  // Later commands of its lane wait for a barrier, and a full one waits for the earlier ones.
  enum class barrier_kind : std::uint8_t { none, partial, full };

  // Device commands go from `held` to `issued`, after which their stream knows the rest.
  enum class stage : std::uint8_t { held, running, issued, done };

  // A device command has a lane; the others have one if they were submitted to a queue.
  command(kind what, lane* owner);
  ~command() override;

  lane* owner() const { return lane_.get(); }
  stage current_stage() const { return stage_.load(std::memory_order_acquire); }
  ticket issued_ticket() const { return ticket_; }
  bool left_the_runtime() const { return current_stage() >= stage::issued; }

  bool reached(ticket) override;
  void wait(ticket) override;
  command* as_command() noexcept override { return this; }

  // For a command of a lane that profiles. Waits until the time is known.
  std::uint64_t time_of(abi::event_time which);

  // If a buffer's contents cannot be copied, the commands that would read them do not run, and
  // what those would have written is lost in turn.
  void will_read_result_of(const position& writer);
  const error* loss() const { return loss_.get(); }  // known once it has started or been issued
  bool has_lost_contents() const { return left_the_runtime() && loss_; }
  bool can_report_loss() const { return kind_ != kind::join; }

  // The host task that this thread is running or destroying, if any.
  static const command* current_task();
  static bool destroying_task();

  device_work work;
  barrier_kind barrier = barrier_kind::none;

  // A host task without one only ends, and then lets go of `kept`. A device command's puts the
  // user's own work in the stream.
  user_function task;
  ref<abi::object> kept;
  std::uintptr_t user_code = 0;  // an address in the binary whose function those two hold

  // Of a copy of a buffer's contents. It reports its own failure unless a command is to read it.
  bool is_transfer = false;
  bool has_reader = false;

 private:
  friend class graph;

  struct profile {
    std::uint64_t submitted = 0;
    std::uint64_t started = 0;  // for work without stamps
    std::uint64_t ended = 0;
    stamps on_device;
  };

  void own_borrowed_bytes();
  void inherit_loss();
  void report_loss();
  void fall_behind_dependencies();
  void issue() noexcept;
  ticket issue_native_work();
  void begin_task() noexcept;
  void run_task() noexcept;

  ref<lane> lane_;
  std::unique_ptr<profile> profile_;
  std::vector<std::byte> owned_bytes_;
  std::atomic<stage> stage_{stage::held};
  ticket ticket_ = 0;
  std::shared_ptr<const error> loss_;

  // The graph's, under its lock.
  kind kind_;
  std::size_t blockers_ = 1;  // the first is whoever plans it
  std::vector<ref<command>> successors_;
  std::vector<position> follows_;     // in streams
  std::vector<position> wait_list_;   // for event::get_wait_list
  std::vector<position> overlaps_;    // earlier host accesses of the same thread
  std::vector<ref<command>> inputs_;  // that write what it reads
  std::thread::id thread_;            // of a host access
  ref<command> next_ready_;
  command* older_ = nullptr;  // among the lane's held commands
  command* newer_ = nullptr;
  std::uint64_t number_ = 0;            // there, from 1; 0 if it is the runtime's own
  command* older_unsettled_ = nullptr;  // among all that are released and not yet settled
  command* newer_unsettled_ = nullptr;
};

}  // namespace spoke::runtime
