#include "backends/opencl/stream_resources.hpp"

#include <algorithm>
#include <utility>

#include <sycl/abi/builtins.hpp>

#include "support/failure_log.hpp"

namespace spoke::opencl {
namespace {

using backend::memory_kind;

constexpr std::size_t first_scratch_bytes = std::size_t{64} * 1024;

}  // namespace

stream_resources::stream_resources(native_context& owner, memory& source, const device& target)
    : context(owner), allocator(source), place(target) {}

stream_resources::~stream_resources() {
  if (drivers_may_be_gone()) return;
  for (void* each : allocations_) allocator.release(each);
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

void* stream_resources::allocate(memory_kind kind, std::size_t bytes) {
  void* first = allocator.allocate(place, kind, bytes);
  if (first == nullptr)
    fail(error_kind::memory_allocation,
         "'{}' has no room for {} bytes of a kernel's working memory. Free some memory first.",
         place.info().name, bytes);
  return allocations_.emplace_back(first);
}

void stream_resources::clear(cl_command_queue queue, void* first, std::size_t bytes) {
  constexpr std::byte zero[1] = {};
  check(allocator.fill(queue, first, zero, bytes), "clear a kernel's working memory");
  keep_order(queue);
}

working_memory stream_resources::prepare_launch(cl_command_queue queue, std::size_t scratch_bytes,
                                                bool may_fail) {
  if (scratch_bytes != 0) prepare_scratch(queue, scratch_bytes);
  if (!may_fail) return {.scratch = scratch_};
  if (log_ == nullptr) prepare_failure_log(queue);
  // A kernel that fails may not leave the first bytes of scratch memory zero.
  if (scratch_bytes != 0) scratch_is_zeroed_ = false;
  return {scratch_, log_, last_failure_, ++launch_number_};
}

void stream_resources::prepare_scratch(cl_command_queue queue, std::size_t bytes) {
  static_assert(abi::builtin_memory_alignment <= largest_type_bytes);
  if (bytes > scratch_bytes_) {
    const std::size_t grown = std::max({bytes, 2 * scratch_bytes_, first_scratch_bytes});
    scratch_ = allocate(memory_kind::device, grown);
    scratch_bytes_ = grown;
    scratch_is_zeroed_ = false;
  }
  if (!scratch_is_zeroed_) clear(queue, scratch_, abi::zeroed_scratch_bytes);
  scratch_is_zeroed_ = true;
}

void stream_resources::prepare_failure_log(cl_command_queue queue) {
  last_failure_ = static_cast<std::uint64_t*>(allocate(memory_kind::device, sizeof *last_failure_));
  clear(queue, last_failure_, sizeof *last_failure_);
  if (place.info().host_allocations) {
    log_ = new (allocate(memory_kind::host, sizeof(ptx_failure_log))) ptx_failure_log{};
    return;
  }
  void* log = allocate(memory_kind::device, sizeof(ptx_failure_log));
  clear(queue, log, sizeof(ptx_failure_log));
  log_ = static_cast<ptx_failure_log*>(log);
}

void stream_resources::take_failures(cl_command_queue queue, std::vector<error>& errors) {
  ptx_failure_log* log = log_;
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
