// A context's events. They are made in blocks, and reset and used again instead of destroyed.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <utility>
#include <vector>

#include "backends/level_zero/driver.hpp"

namespace spoke::level_zero {

class event_pool;

// Copies share one event. Whoever appends a command that names it keeps a copy until that command
// has finished, because the last copy resets it.
class pooled_event {
 public:
  pooled_event() = default;
  pooled_event(const pooled_event& other) noexcept : slot_(other.slot_) {
    if (slot_ != nullptr) ++slot_->users;
  }
  pooled_event(pooled_event&& other) noexcept : slot_(std::exchange(other.slot_, nullptr)) {}
  pooled_event& operator=(pooled_event other) noexcept {
    std::swap(slot_, other.slot_);
    return *this;
  }
  ~pooled_event();

  explicit operator bool() const { return slot_ != nullptr; }
  ze_event_handle_t get() const { return slot_->event.get(); }

  // Host memory that goes with the event, for a command to write the time to.
  std::uint64_t* ticks() const { return slot_->ticks; }

 private:
  friend event_pool;

  struct slot {
    event_pool& pool;
    held_event event;
    std::uint64_t* ticks;
    std::atomic<std::uint32_t> users = 0;
  };

  explicit pooled_event(slot& free) : slot_(&free) { ++slot_->users; }

  slot* slot_ = nullptr;
};

// Thread-safe. It outlives its events.
class event_pool {
 public:
  explicit event_pool(ze_context_handle_t context) : context_(context) {}

  // One that is not signalled.
  pooled_event take();

 private:
  friend pooled_event;

  struct block {
    held_event_pool pool;
    held_memory ticks;
  };

  void add_event();
  void give_back(pooled_event::slot& unused) noexcept;

  ze_context_handle_t context_;
  std::mutex mutex_;
  std::vector<block> blocks_;
  std::deque<pooled_event::slot> slots_;  // destroyed before their blocks
  std::vector<pooled_event::slot*> free_;
};

}  // namespace spoke::level_zero
