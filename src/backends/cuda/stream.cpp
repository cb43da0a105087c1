#include "backends/cuda/stream.hpp"

#include <array>
#include <utility>

#include "backends/cuda/kernel.hpp"
#include "backends/nvidia/launch_shape.hpp"

namespace spoke::cuda {

stream::~stream() {
  wait(issued_);
  take_errors();  // so that the next stream does not report them
  shared_.give_back(std::move(native_));
}

stream::ticket stream::next_ticket() {
  const ticket next = issued_.load(std::memory_order_relaxed) + 1;
  issued_.store(next, std::memory_order_release);
  return next;
}

stream::ticket stream::run(const backend::launch& work) {
  const auto& code = static_cast<const kernel&>(*work.code);
  const backend::device_info& gpu = shared_.owner.info();
  const nvidia::launch_shape shape =
      nvidia::shape_of(code.variant, work.global_size, work.local_size, gpu.compute_units);
  const context_scope scope(native_->context());

  if (code.has_global_atomics && work.scratch_bytes == 0) shared_.results.let_all_move();
  for (const void* result : work.results)
    if (result != nullptr) shared_.results.keep_on_host(result, shared_.owner.handle());

  ptx_frame frame{};
  frame.global_size = work.global_size;
  frame.group_count = shape.group_count;
  frame.local_size_1 = work.local_size[1];
  if (work.scratch_bytes != 0) frame.scratch = native_->prepare_scratch(work.scratch_bytes);
  if (code.may_fail) native_->prepare_failure_log(frame);
  if (code.may_fail && work.scratch_bytes != 0) native_->distrust_scratch();

  // The driver only reads the parameters, and takes at least one byte for each.
  const void* closure = work.closure.empty() ? static_cast<void*>(&frame) : work.closure.data();
  std::array<void*, 2> parameters = {&frame, const_cast<void*>(closure)};
  nvidia::for_each_grid(shape.group_count, [&](const extent& first_group, const auto& grid) {
    frame.first_group = first_group;
    const status result =
        driver.launch(code.function, grid[0], grid[1], grid[2], shape.block[0], shape.block[1],
                      shape.block[2], static_cast<unsigned>(work.local_memory_bytes),
                      native_->stream(), parameters.data(), nullptr);
    if (result == status::deinitialized) [[unlikely]]
      warn_of_dropped_work();
    if (is_failure(result)) [[unlikely]]
      throw describe(result, error_kind::runtime,
                     fmt::format("launch kernel '{}' on {}", code.name, gpu.name));
  });
  return next_ticket();
}

// With pageable memory on either side, the driver is done with that memory when it returns.
stream::ticket stream::copy(void* to, const void* from, std::size_t bytes) {
  const context_scope scope(native_->context());
  if (bytes != 0 && !shared_.large_copies.copy(native_->stream(), to, from, bytes))
    check_work(driver.copy(to, from, bytes, native_->stream()), "copy memory on the GPU");
  return next_ticket();
}

stream::ticket stream::fill(void* to, std::span<const std::byte> pattern, std::size_t count) {
  const context_scope scope(native_->context());
  shared_.fills.enqueue(native_->stream(), static_cast<std::byte*>(to), pattern, count);
  return next_ticket();
}

// The driver refuses memory that cannot migrate, for which the hint means nothing.
stream::ticket stream::prefetch(const void* memory, std::size_t bytes) {
  const context_scope scope(native_->context());
  driver.prefetch(memory, bytes, shared_.owner.handle(), native_->stream());
  return next_ticket();
}

stream::ticket stream::follow(backend::stream& other, ticket position) {
  auto& leader = static_cast<stream&>(other);
  if (&leader != this && position > leader.finished_) {
    constexpr std::string_view action = "order one CUDA stream after another";
    const std::scoped_lock lock(leader.mutex_);
    const stream_resources& theirs = *leader.native_;
    const context_scope their_scope(theirs.context());
    check(driver.record_event(theirs.handoff(), theirs.stream()), action);
    const context_scope scope(native_->context());
    check(driver.order_after_event(native_->stream(), theirs.handoff(), 0), action);
  }
  return next_ticket();
}

// The anchor changes only while the stream is idle, so the stamps around a command share one.
std::unique_ptr<backend::timestamp> stream::stamp() {
  const context_scope scope(native_->context());
  if (const bool is_idle = finished_ == issued_; is_idle || !anchor_)
    anchor_ = shared_.clock.anchor(native_->context(), native_->stream(), is_idle);
  auto stamp = enqueue_stamp(native_->context(), native_->stream(), anchor_);
  next_ticket();
  return stamp;
}

// A stream that is kept busy is never idle, so the first question leaves a marker for later ones.
bool stream::reached(ticket position) {
  if (position <= finished_) return true;
  const std::scoped_lock lock(mutex_);
  const context_scope scope(native_->context());
  if (marked_ > finished_) {
    const status result = driver.query_event(native_->marker());
    if (result != status::not_ready) finish(marked_, result);
    if (position <= marked_) return position <= finished_;
  }
  const ticket issued = issued_;
  if (const status result = driver.query_stream(native_->stream()); result != status::not_ready)
    finish(issued, result);
  else if (marked_ <= finished_ &&
           driver.record_event(native_->marker(), native_->stream()) == status::success)
    marked_ = issued;
  return position <= finished_;
}

void stream::wait(ticket position) {
  if (position <= finished_) return;
  const ticket issued = issued_;
  const context_scope scope(native_->context());
  const status result = driver.wait_for_stream(native_->stream());
  const std::scoped_lock lock(mutex_);
  finish(issued, result);
}

void stream::finish(ticket position, status result) {
  if (position <= finished_) return;
  native_->take_failures(errors_);
  if (is_failure(result))
    errors_.push_back(
        describe(result, error_kind::kernel, "finish the work on " + shared_.owner.info().name));
  finished_ = position;
}

std::vector<error> stream::take_errors() {
  const std::scoped_lock lock(mutex_);
  native_->take_failures(errors_);
  return std::exchange(errors_, {});
}

}  // namespace spoke::cuda
