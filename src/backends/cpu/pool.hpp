// The threads that run a device's work.
//
// There is a seat for each CPU. Workers hold all but seat 0, which goes to a thread that waits. A
// job never waits for a thread that has not joined it, so one that is short of CPU time delays
// only the piece that it is running.
//
// Idle workers spin for a moment and then sleep. All of them watch for jobs. One, the scout, also
// looks for streams that need a thread, but only every few microseconds: that lets a submitter run
// its own work if it waits at once, or else queue up a batch, with no cache line changing hands.
//
// A sub-device's pool is confined to some CPUs. Its workers hold every seat, and the program's own
// threads only wait.
#pragma once

#include <semaphore.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "backends/cpu/job.hpp"
#include "backends/cpu/waiting.hpp"
#include "support/fork.hpp"

namespace spoke::cpu {

// Something that a worker can be called to.
class client : public std::enable_shared_from_this<client> {
 public:
  virtual void attend() noexcept = 0;

 protected:
  ~client() = default;

  // For the child of a fork, whose pool starts afresh.
  void forget_place_in_line() {
    in_line_ = false;
    std::construct_at(&next_in_line_);
  }

 private:
  friend class pool;
  std::atomic<bool> in_line_ = false;
  std::shared_ptr<client> next_in_line_;
};

// Never destroyed, because its workers never end.
class pool {
 public:
  // With `cpus`, it is confined to them.
  explicit pool(std::uint32_t threads, std::vector<std::uint32_t> cpus = {});
  ~pool() = delete;

  // While it lives, a worker of another pool is on this pool's CPUs. Such a worker must be able to
  // drive this pool's streams, or two pools whose streams follow each other could both wait.
  class visit {
   public:
    explicit visit(const pool& host);
    visit(const visit&) = delete;
    ~visit();

   private:
    const pool* home_ = nullptr;
  };

  bool is_confined() const { return !cpus_.empty(); }
  bool lets_caller_drive() const;

  std::uint32_t threads() const { return static_cast<std::uint32_t>(seats_.size()); }

  // Starts the workers unless they run already. Throws if the system allows not even one.
  void start() {
    if (workers_.load(std::memory_order_acquire) == 0) start_workers();
  }

  // A worker will call `attend`, and will see what was written before this call.
  void call_worker(client& caller);

  // Runs a started job to its end, with whoever joins in. Rings `opened` once others can.
  void run(job& work, bell& opened);

  // Joins `work` if it is being run, its sequence is at most `last`, and a seat is free.
  bool help(job& work, std::uint64_t last);
  bool could_help(const job& work) const;

 private:
  struct notice {
    std::atomic<job*> work = nullptr;  // null once every piece is taken
    std::atomic<std::uint32_t> parts = 0;
  };

  // A job is not over, and so cannot be restarted or destroyed, while a seat names it.
  struct alignas(sharing_distance) seat {
    std::atomic<job*> work = nullptr;
  };

  std::uint32_t own_seat() const;
  bool lets_caller_help() const;
  void start_workers();
  void forget_workers();
  [[noreturn]] void serve();
  bool find_work();
  void sleep();
  void wake(std::int64_t count);
  void recruit();

  notice* post(job& work);
  bool join(notice& posted, job& work, std::uint64_t last);
  void leave_seat();
  std::shared_ptr<client> next_client();

  std::vector<seat> seats_;
  std::vector<std::uint32_t> cpus_;
  std::atomic<std::uint32_t> workers_ = 0;
  std::atomic<std::uint32_t> seats_given_ = 0;
  std::atomic<std::uint32_t> sleepers_ = 0;
  sem_t alarms_{};
  bell seat_left_;

  alignas(sharing_distance) std::array<notice, 8> board_;

  alignas(sharing_distance) std::atomic<bool> has_scout_ = false;
  std::atomic<std::uint32_t> attending_ = 0;

  alignas(sharing_distance) spin_lock lock_;  // guards starting, and the line of clients
  std::atomic<bool> has_clients_ = false;
  std::shared_ptr<client> first_client_;
  client* last_client_ = nullptr;

  fork_hook fork_hook_{[this] { forget_workers(); }};
};

}  // namespace spoke::cpu
