#include "backends/cpu/pool.hpp"

#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <system_error>
#include <utility>

#include "backends/cpu/threads.hpp"
#include "support/error.hpp"

namespace spoke::cpu {
namespace {

constexpr spinner::duration scouting_interval = std::chrono::microseconds(2);

// Waking is slow, so each thread that joins a job wakes only this many more.
constexpr std::int64_t wakes_per_thread = 2;

struct employment {
  const pool* employer = nullptr;  // null for the program's own threads
  std::uint32_t seat = 0;
};

thread_local employment this_thread;

// Takes pieces, from the thread's own part first, until someone finds that none is left.
void run_pieces(job& work, std::atomic<job*>& open, std::uint32_t own_seat) {
  const std::uint32_t parts = work.parts();
  std::uint32_t part = own_seat % parts;
  for (std::uint32_t visited = 0; visited < parts; ++visited) {
    while (work.run_piece(part)) continue;
    if (open.load() != &work) return;
    part = part + 1 == parts ? 0 : part + 1;
  }
  job* expected = &work;
  open.compare_exchange_strong(expected, nullptr);
}

}  // namespace

pool::pool(std::uint32_t threads, std::vector<std::uint32_t> cpus)
    : seats_(threads), cpus_(std::move(cpus)) {
  sem_init(&alarms_, 0, 0);
}

pool::visit::visit(const pool& host) {
  if (this_thread.employer == nullptr || this_thread.employer == &host) return;
  home_ = this_thread.employer;
  run_only_on(host.cpus_);
}

pool::visit::~visit() {
  if (home_ != nullptr) run_only_on(home_->cpus_);
}

bool pool::lets_caller_drive() const { return !is_confined() || this_thread.employer != nullptr; }

bool pool::lets_caller_help() const { return !is_confined() || this_thread.employer == this; }

std::uint32_t pool::own_seat() const { return this_thread.employer == this ? this_thread.seat : 0; }

void pool::start_workers() {
  const std::lock_guard lock(lock_);
  if (workers_.load() != 0) return;
  // Even one CPU needs a worker, because work must finish if nobody waits.
  const std::uint32_t wanted = is_confined() ? threads() : std::max(1U, threads() - 1);
  const auto body = [](void* self) -> void* { static_cast<pool*>(self)->serve(); };
  std::error_code failure;
  while (workers_.load() < wanted && !(failure = start_worker_thread(body, this))) ++workers_;
  if (workers_.load() == 0)
    fail(error_kind::runtime,
         "the CPU device cannot start a thread: {}. Raise the limit on processes (ulimit -u, or "
         "the container's) or on address space (ulimit -v).",
         failure.message());
}

void pool::forget_workers() {
  workers_ = seats_given_ = sleepers_ = attending_ = 0;
  has_scout_ = has_clients_ = false;
  sem_init(&alarms_, 0, 0);
  for (seat& place : seats_) place.work = nullptr;
  for (notice& posted : board_) posted.work = nullptr;
  // Abandoned, not destroyed: a thread may have been halfway through changing the line.
  std::construct_at(&first_client_);
  last_client_ = nullptr;
  lock_.unlock();
}

void pool::serve() {
  this_thread = {this, ++seats_given_ % threads()};
  pthread_setname_np(pthread_self(), "spoke-cpu");
  run_only_on(cpus_);  // even for none: the thread that started this one may be pinned
  for (;;)
    if (!find_work()) sleep();
}

// Spins until it has done some work. False if none turned up.
bool pool::find_work() {
  bool is_scout = false;
  const auto stop_scouting = [&] {
    if (std::exchange(is_scout, false)) has_scout_.store(false);
  };
  spinner::duration next_round = scouting_interval;
  for (spinner pace; pace.spin();) {
    const bool is_round = pace.elapsed() >= next_round;
    for (notice& posted : board_) {
      job* const work = posted.work.load();
      // A job of few parts is left to the threads they belong to, unless those are slow to come.
      if (work == nullptr || (own_seat() >= posted.parts.load() && !is_round)) continue;
      stop_scouting();
      if (join(posted, *work, UINT64_MAX)) return true;
    }
    if (!is_round) continue;
    next_round = pace.elapsed() + scouting_interval;
    is_scout = is_scout || (!has_scout_.load() && !has_scout_.exchange(true));
    if (const std::shared_ptr<client> caller = is_scout ? next_client() : nullptr) {
      stop_scouting();
      ++attending_;
      recruit();
      caller->attend();
      --attending_;
      return true;
    }
  }
  stop_scouting();
  return false;
}

void pool::sleep() {
  ++sleepers_;
  // Whatever arrived before that line found no sleeper to wake.
  const bool has_jobs =
      std::ranges::any_of(board_, [](const notice& posted) { return posted.work.load(); });
  if (has_jobs || (has_clients_.load() && !has_scout_.load())) wake(1);
  while (sem_wait(&alarms_) != 0) continue;
}

void pool::wake(std::int64_t count) {
  for (std::uint32_t asleep = sleepers_.load(); count > 0 && asleep > 0;) {
    if (!sleepers_.compare_exchange_weak(asleep, asleep - 1)) continue;
    sem_post(&alarms_);
    --asleep;
    --count;
  }
}

// Wakes workers if those awake are too few. Called by each thread that is about to be busy.
void pool::recruit() {
  const std::int64_t asleep = sleepers_.load();
  if (asleep == 0) return;
  std::int64_t missing = attending_.load() - (workers_.load() - asleep);
  for (const notice& posted : board_)
    if (posted.work.load() != nullptr) missing += std::int64_t{posted.parts.load()} - 1;
  if (has_clients_.load() && !has_scout_.load()) missing = std::max<std::int64_t>(missing, 1);
  wake(std::min(missing, wakes_per_thread));
}

void pool::call_worker(client& caller) {
  if (caller.in_line_.load() || caller.in_line_.exchange(true)) return;
  {
    const std::lock_guard lock(lock_);
    (last_client_ != nullptr ? last_client_->next_in_line_ : first_client_) =
        caller.shared_from_this();
    last_client_ = &caller;
    has_clients_.store(true);
  }
  if (sleepers_.load() != 0 && !has_scout_.load()) wake(1);
}

std::shared_ptr<client> pool::next_client() {
  if (!has_clients_.load()) return nullptr;
  const std::lock_guard lock(lock_);
  std::shared_ptr<client> caller = std::move(first_client_);
  first_client_ = std::move(caller->next_in_line_);
  if (first_client_ == nullptr) {
    last_client_ = nullptr;
    has_clients_.store(false);
  }
  caller->in_line_.store(false);
  return caller;
}

pool::notice* pool::post(job& work) {
  for (notice& posted : board_) {
    job* none = nullptr;
    if (posted.work.load() != nullptr || !posted.work.compare_exchange_strong(none, &work))
      continue;
    posted.parts.store(work.parts());
    return &posted;
  }
  return nullptr;
}

void pool::run(job& work, bell& opened) {
  notice* posted = post(work);
  for (std::uint32_t part = 0; posted == nullptr; posted = post(work)) {  // the board is full
    if (!work.run_piece(part)) ++part;
    if (part == work.parts()) return;
  }

  // Without a seat the thread runs all the same; with one it keeps other waiting threads out.
  job* none = nullptr;
  const bool is_seated = seats_[own_seat()].work.compare_exchange_strong(none, &work);
  opened.ring();
  recruit();
  run_pieces(work, posted->work, own_seat());
  if (is_seated) leave_seat();

  spinner pace;
  for (const seat& place : seats_) {
    const auto has_left = [&] { return place.work.load() != &work; };
    while (!has_left())
      if (!pace.spin()) seat_left_.sleep_unless(has_left);
  }
}

bool pool::join(notice& posted, job& work, std::uint64_t last) {
  job* none = nullptr;
  if (!seats_[own_seat()].work.compare_exchange_strong(none, &work)) return false;
  const bool is_wanted = posted.work.load() == &work && work.sequence() <= last;
  if (is_wanted) {
    recruit();
    run_pieces(work, posted.work, own_seat());
  }
  leave_seat();
  return is_wanted;
}

void pool::leave_seat() {
  seats_[own_seat()].work.store(nullptr);
  seat_left_.ring();
}

bool pool::help(job& work, std::uint64_t last) {
  if (!lets_caller_help()) return false;
  for (notice& posted : board_)
    if (posted.work.load() == &work) return join(posted, work, last);
  return false;
}

bool pool::could_help(const job& work) const {
  return lets_caller_help() && seats_[own_seat()].work.load() == nullptr &&
         std::ranges::any_of(board_, [&](const notice& posted) { return posted.work == &work; });
}

}  // namespace spoke::cpu
