// The working part of a queue: one stream, and the commands that wait to enter it. Events and
// buffers keep it after the queue is gone.
#pragma once

#include <atomic>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/closure_memory.hpp"
#include "runtime/context.hpp"
#include "runtime/device_work.hpp"
#include "runtime/kernels/launch_arguments.hpp"
#include "runtime/timeline.hpp"
#include "support/fork.hpp"

namespace spoke::backend {
class stream_interop;
struct queue_handle;
}  // namespace spoke::backend

namespace spoke::runtime {

class constant_values;
class foreign_events;
class stream_trace;

struct stamps {
  std::unique_ptr<backend::timestamp> start;
  std::unique_ptr<backend::timestamp> end;
};

class lane final : public timeline {
 public:
  enum class origin : std::uint8_t {
    own,
    adopted,   // the stream is a queue of the user's
    borrowed,  // the same, and the user may destroy it once the SYCL queue is gone
    events     // the stream is `foreign_events`
  };

  // It is given a stream unless its origin is `own`.
  lane(context& owner, abi::device& target, user_function on_errors, const abi::properties& values,
       std::unique_ptr<backend::stream> stream = nullptr, origin from = origin::own);
  ~lane() override;

  // The lanes of a context, or of all contexts for null. Those left out have no unfinished work.
  static std::vector<ref<lane>> all_of(const context* owner);

  context& owner() const { return *owner_; }
  abi::device& device() const { return device_; }
  bool in_order() const { return in_order_; }
  bool profiles() const { return profiles_; }
  ticket last_ticket() const { return last_.load(std::memory_order_acquire); }

  // Whether a command or host task of the queue has yet to enter the stream or to finish.
  bool holds_commands() const { return held_count_.load(std::memory_order_acquire) != 0; }
  bool is_idle() { return !holds_commands() && reached(last_ticket()); }
  bool holds_barrier() const { return held_barrier_.load(std::memory_order_acquire) != nullptr; }

  // Checks the launch and finds its code. An empty launch is no work. Given `accessors`, the
  // code may be specialised, so the rest of the closure must not change after the call.
  device_work prepare(const abi::kernel& kernel, abi::launch launch, const void* closure,
                      const constant_values* values = nullptr,
                      std::optional<std::span<const accessor_place>> accessors = {});

  // For work whose dependencies, `after`, are reached or already in this stream.
  ticket issue_directly(const device_work& work, abi::list<abi::event> after);

  // `follows` are in other lanes of the context. Fills `times` if it is not null.
  ticket issue(const device_work& work, std::span<const position> follows, stamps* times);

  // The tickets that directly issued work was asked to follow. Finished ones may be missing.
  std::vector<ticket> wait_list(ticket point);

  bool reached(ticket point) override { return stream_->reached(point); }
  void wait(ticket point) override { stream_->wait(point); }
  void wait_for_device() { wait(last_ticket()); }
  void wait_for_all();

  // Notes the other lanes whose events work of this one was asked to follow.
  void note_upstream(abi::list<abi::event> after);
  // Those that still exist, at any distance.
  std::vector<ref<lane>> upstream_lanes();

  void add_error(std::exception_ptr failure);
  void report_errors();  // to the asynchronous handler

  // As the queue goes. A child is not ended for the errors of a queue that it only inherited.
  void report_last_errors();

  // The rest of the public members are in interop/shared_lane.cpp. These two may be null.
  backend::stream_interop* interop() const;
  foreign_events* as_foreign_events() const;

  // Whether another stream of the context can wait for this one without the host.
  bool can_be_followed() const;

  // Once the user has the stream, waits for the queue also cover what the user has put there.
  backend::queue_handle share();
  bool is_shared() const { return is_shared_.load(std::memory_order_relaxed); }
  ticket cover_foreign_work();

  // A native event for the user, which is reached no earlier than `point`.
  std::uintptr_t event_at(ticket point);

  // For the copies of a buffer, which may outlive the queue and so a borrowed stream.
  lane& carrier() { return origin_ == origin::borrowed ? helper() : *this; }

  // The queue is gone. Finishes with a borrowed stream.
  void abandon();

  bool has_kept_code() const { return has_kept_code_.load(std::memory_order_acquire); }

 private:
  friend class graph;
  struct sharing;

  sharing& shared_state();
  lane& helper();
  ticket follow(const lane& other, ticket point);

  const loaded_kernel& code_for(const abi::kernel& kernel, const abi::launch& launch,
                                const constant_values* values, bool closure_by_address) const;
  template <typename Function>
  ticket with_stream(Function&& function);
  void put_in_stream(const device_work& work, ticket& last);
  void remember_dependencies(ticket point, abi::list<abi::event> after);
  std::vector<std::exception_ptr> take_errors();
  void recover_from_fork();

  ref<context> owner_;
  abi::device& device_;
  kernel_table& kernels_;
  std::uint64_t aspects_;
  closure_memory large_closures_;
  user_function on_errors_;
  bool in_order_;
  bool profiles_;
  origin origin_;
  std::unique_ptr<backend::stream> stream_;
  std::unique_ptr<stream_trace> trace_;  // null unless a trace is being written
  std::atomic<bool> is_shared_{false};
  std::atomic<bool> is_abandoned_{false};
  std::unique_ptr<sharing> sharing_;  // made on demand, under `errors_mutex_`

  std::mutex enqueue_mutex_;
  std::atomic<ticket> last_{0};
  std::vector<std::pair<ticket, ticket>> dependencies_;  // of the first on the second

  fork_safe_mutex errors_mutex_;
  std::vector<std::exception_ptr> errors_;

  // Leads to a lane without keeping it. Null, under the registry's lock, once the lane is gone.
  using link = std::shared_ptr<lane*>;
  link self_ = std::make_shared<lane*>(this);
  std::vector<link> upstream_;                    // under the registry's lock
  std::atomic<lane**> latest_upstream_{nullptr};  // spares most submissions that lock

  // The graph's, under its lock.
  std::atomic<std::size_t> held_count_{0};
  command* oldest_held_ = nullptr;
  command* newest_held_ = nullptr;
  std::atomic<command*> held_barrier_{nullptr};  // the newest
  ticket barrier_ticket_ = 0;                    // of the newest that has entered the stream
  std::uint64_t commands_entered_ = 0;
  std::multimap<ticket, ref<command>> waiting_for_ticket_;
  bool watched_ = false;
  std::uint64_t left_at_stall_ = UINT64_MAX;  // how many commands had left when none would
  position code_released_;
  std::atomic<bool> has_kept_code_{false};

  bool is_inherited_ = false;
  fork_hook forked_{[this] { recover_from_fork(); }};
};

}  // namespace spoke::runtime
