// Where a stream's commands go: an immediate command list, or a command queue of the user's.
#pragma once

#include <memory>

#include "backend/interop.hpp"
#include "backends/level_zero/device.hpp"

namespace spoke::level_zero {

// Nothing for a command queue, or if the driver is too old to say.
std::optional<backend::platform_interop::queue_home> home_of_list(backend::queue_handle list);

// One thread at a time.
class channel {
 public:
  channel(ze_context_handle_t context, const device& owner);
  channel(ze_context_handle_t context, const device& owner, backend::foreign adopted,
          backend::queue_form form);

  backend::queue_handle handle() const;
  bool is_owned() const {
    return queue_ ? queue_.get_deleter().is_owned : list_.get_deleter().is_owned;
  }

  // The list for the next command, which then starts after all earlier ones, the user's too.
  // A barrier without events to wait for does so by itself.
  ze_command_list_handle_t open(bool for_barrier);

  // Starts that command. What it returns, if anything, must be kept until the command has finished.
  std::shared_ptr<void> close();

  // Whether the last command failed after `open` had started a barrier for it.
  bool has_stray_barrier() const { return has_stray_barrier_; }

 private:
  ze_context_handle_t context_;
  const device& device_;
  held_queue queue_;
  held_list list_;  // with a queue, the one that is open
  bool keeps_order_ = false;
  bool has_stray_barrier_ = false;
};

}  // namespace spoke::level_zero
