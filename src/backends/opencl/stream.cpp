#include "backends/opencl/stream.hpp"

#include <algorithm>
#include <bit>
#include <typeinfo>
#include <utility>

#include "backends/opencl/context.hpp"
#include "backends/opencl/native_kernel.hpp"
#include "support/fill_pattern.hpp"

namespace spoke::opencl {
namespace {

// Drivers queue without limit, so a submitter may run one to two such batches ahead.
constexpr backend::ticket batch_size = 4096;

}  // namespace

stream::stream(context& owner, std::unique_ptr<stream_resources> native)
    : context_(owner),
      native_(std::move(native)),
      cl_(native_->context.cl),
      queue_(native_->plain_queue()) {}

stream::~stream() {
  wait(issued_);
  take_errors();  // so that the next stream does not report them
  context_.give_back(std::move(native_));
}

// A driver may hold commands back until a flush. If that fails, so will the wait for them.
stream::ticket stream::submit() {
  native_->keep_order(queue_);
  cl_.clFlush(queue_);
  const ticket next = issued_.load(std::memory_order_relaxed) + 1;
  issued_.store(next, std::memory_order_release);
  if (next % batch_size == 0) limit_backlog(next);
  return next;
}

void stream::limit_backlog(ticket latest) {
  std::unique_lock lock(mutex_);
  marker_for(latest);
  poll_markers();
  if (finished_ >= latest - batch_size) return;
  const marker earlier = marker_for(latest - batch_size);
  lock.unlock();
  if (cl_event event = earlier.event.get()) cl_.clWaitForEvents(1, &event);
}

stream::ticket stream::run(const backend::launch& work) {
  // Intel's driver would crash. PoCL goes on working.
  if (drivers_may_be_gone() && !native_->place.is_pocl() && !native_->place.takes_ptx())
      [[unlikely]]
    fail(error_kind::runtime,
         "cannot launch a kernel on {}: the program is exiting, and its OpenCL driver has shut "
         "down. Launch it before main returns, or make a queue before the static object that "
         "launches it.",
         native_->place.info().name);
  if (typeid(*work.code) != typeid(kernel)) [[unlikely]] {
    static_cast<native_kernel&>(*work.code).enqueue(queue_, native_->place, work);
    return submit();
  }
  auto& code = static_cast<kernel&>(*work.code);
  code.enqueue(queue_, work, native_->prepare_launch(queue_, work.scratch_bytes, code.may_fail()));
  if (code.may_fail()) native_->expect_failures();
  return submit();
}

stream::ticket stream::copy(void* to, const void* from, std::size_t bytes) {
  if (bytes != 0) check(native_->allocator.copy(queue_, to, from, bytes, false), "copy memory");
  return submit();
}

stream::ticket stream::fill(void* to, std::span<const std::byte> pattern, std::size_t count) {
  constexpr std::string_view action = "fill memory";
  const std::size_t bytes = pattern.size() * count;
  if (bytes == 0) return submit();
  const std::span<const std::byte> period = shortest_period(pattern);
  if (std::has_single_bit(period.size()) && period.size() <= largest_type_bytes &&
      reinterpret_cast<std::uintptr_t>(to) % period.size() == 0)
    check(native_->allocator.fill(queue_, to, period, bytes), action);
  else
    fill_by_doubling(static_cast<std::byte*>(to), period, bytes,
                     [&](void* part, const void* from, std::size_t size, bool is_seed) {
                       check(native_->allocator.copy(queue_, part, from, size, is_seed), action);
                       native_->keep_order(queue_);
                     });
  return submit();
}

stream::ticket stream::prefetch(const void* memory, std::size_t bytes) {
  if (native_->place.info().type != backend::device_type::cpu)
    native_->allocator.prefetch(queue_, memory, bytes);
  return submit();
}

stream::ticket stream::follow(backend::stream& other, ticket position) {
  auto& leader = static_cast<stream&>(other);
  if (&leader == this) return submit();
  std::unique_lock lock(leader.mutex_);
  leader.poll_markers();
  const marker after = position > leader.finished_ ? leader.marker_for(position) : marker{};
  lock.unlock();
  if (cl_event event = after.event.get())
    check(cl_.clEnqueueBarrierWithWaitList(queue_, 1, &event, nullptr),
          "order one queue after another");
  return submit();
}

std::unique_ptr<backend::timestamp> stream::stamp() {
  if (cl_command_queue profiling = native_->profiling_queue(); queue_ != profiling) {
    wait(issued_);
    queue_ = profiling;
  }
  auto made = clock_.stamp(cl_, queue_, finished_ == issued_);
  submit();
  return made;
}

stream::marker stream::marker_for(ticket position) {
  const auto found = std::ranges::lower_bound(markers_, position, {}, &marker::position);
  if (found != markers_.end()) return *found;
  const ticket issued = issued_;
  cl_int result = CL_SUCCESS;
  owned<cl_event> event = enqueue_marker(cl_, queue_, result);
  if (event) return markers_.emplace_back(issued, std::move(event));
  cl_.clFinish(queue_);
  finish(issued, result);
  return {};
}

void stream::poll_markers() {
  while (!markers_.empty()) {
    cl_int status = CL_QUEUED;
    const cl_int result =
        cl_.clGetEventInfo(markers_.front().event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS,
                           sizeof status, &status, nullptr);
    if (result == CL_SUCCESS && status > CL_COMPLETE) return;
    if (result != CL_SUCCESS) cl_.clFinish(queue_);  // the question failed, and maybe not the work
    finish(markers_.front().position, result == CL_SUCCESS ? status : result);
  }
}

void stream::finish(ticket position, cl_int result) {
  while (!markers_.empty() && markers_.front().position <= position) markers_.pop_front();
  if (position <= finished_) return;
  if (result != CL_SUCCESS)
    errors_.push_back(
        describe(result, error_kind::kernel, "finish the work on " + native_->place.info().name));
  finished_ = position;
}

bool stream::reached(ticket position) {
  if (position <= finished_) return true;
  const std::scoped_lock lock(mutex_);
  poll_markers();
  if (position > finished_) marker_for(position);
  return position <= finished_;
}

void stream::wait(ticket position) {
  if (position <= finished_) return;
  const ticket issued = issued_;
  const cl_int result = cl_.clFinish(queue_);
  const std::scoped_lock lock(mutex_);
  finish(issued, result);
}

std::vector<error> stream::take_errors() {
  std::vector<error> errors;
  {
    const std::scoped_lock lock(log_mutex_);
    native_->take_failures(queue_, errors);
  }
  const std::scoped_lock lock(mutex_);
  errors.insert(errors.end(), errors_.begin(), errors_.end());
  errors_.clear();
  return errors;
}

}  // namespace spoke::opencl
