#include "backends/opencl/stream_resources.hpp"

#include <utility>

#include <sycl/abi/builtins.hpp>

#include "support/failure_log.hpp"

namespace spoke::opencl {

stream_resources::stream_resources(native_context& owner, memory& source, const device& target)
    : context(owner), allocator(source), place(target), working_memory_(target.info()) {}

stream_resources::~stream_resources() {
  if (drivers_may_be_gone()) return;
  for (void* each : working_memory_.allocations()) allocator.release(each);
}

cl_command_queue stream_resources::plain_queue() {
  if (plain_queue_ == nullptr) plain_queue_ = context.add_queue(place, false);
  return plain_queue_;
}

cl_command_queue stream_resources::profiling_queue() {
  if (profiling_queue_ == nullptr) profiling_queue_ = context.add_queue(place, true);
  return profiling_queue_;
}

void stream_resources::adopt_queue(owned<cl_command_queue> queue, bool in_order) {
  note_sharing();
  drop_shared_queues();
  plain_queue_ = profiling_queue_ = context.add_queue(std::move(queue));
  is_shared_ = true;
  in_order_ = in_order;
}

void stream_resources::drop_shared_queues() {
  if (!std::exchange(is_shared_, false)) return;
  context.drop_queue(plain_queue_);
  if (profiling_queue_ != plain_queue_) context.drop_queue(profiling_queue_);
  plain_queue_ = profiling_queue_ = nullptr;
  in_order_ = true;
}

spirv::working_memory stream_resources::prepare_launch(cl_command_queue queue,
                                                       std::size_t scratch_bytes, bool may_fail) {
  static_assert(abi::builtin_memory_alignment <= largest_type_bytes);
  return working_memory_.prepare_launch(
      scratch_bytes, may_fail,
      [&](backend::memory_kind kind, std::size_t bytes) {
        return allocator.allocate(place, kind, bytes);
      },
      [&](void* first, std::size_t bytes) {
        constexpr std::byte zero[1] = {};
        check(allocator.fill(queue, first, zero, bytes), "clear a kernel's working memory");
        keep_order(queue);
      });
}

void stream_resources::take_failures(cl_command_queue queue, std::vector<error>& errors) {
  ptx_failure_log* log = working_memory_.failure_log();
  if (log == nullptr || drivers_may_be_gone()) return;
  if (place.info().host_allocations) return take_logged_failures(*log, errors);

  if (!log_may_have_changed_.exchange(false)) return;
  const auto copy = std::make_unique<ptx_failure_log>();
  cl_int result = allocator.copy(queue, copy.get(), log, sizeof *copy, true);
  if (result == CL_SUCCESS && copy->written != copy->taken) {
    take_logged_failures(*copy, errors);
    result = allocator.copy(queue, &log->taken, &copy->taken, sizeof copy->taken, true);
  }
  if (result != CL_SUCCESS)
    errors.push_back(describe(result, error_kind::kernel, "learn whether kernels have failed"));
}

}  // namespace spoke::opencl
