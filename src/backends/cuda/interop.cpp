// What contexts and streams do with the user's CUDA handles. Spoke never destroys those.
#include "backends/cuda/context.hpp"
#include "backends/cuda/own_allocations.hpp"
#include "backends/cuda/stream.hpp"

namespace spoke::cuda {
namespace {

class event final : public backend::native_event {
 public:
  event(context_handle owner, cuda::event_handle borrowed) : context_(owner), handle_(borrowed) {}
  explicit event(unique_event made)
      : context_(made.get_deleter().owner), handle_(made.get()), owned_(std::move(made)) {}

  backend::handle event_handle() const override { return to_handle(handle_); }
  bool can_be_followed() const override { return true; }

  bool reached() override {
    const context_scope scope(context_);
    const status result = driver.query_event(handle_);
    if (result != status::not_ready) check(result, "query a CUevent");
    return result != status::not_ready;
  }
  void wait() override {
    const context_scope scope(context_);
    check(driver.wait_for_event(handle_), "wait for a CUevent");
  }

 private:
  context_handle context_;
  cuda::event_handle handle_;
  unique_event owned_;
};

class borrowed_memory final : public backend::native_memory {
 public:
  borrowed_memory(void* first, std::size_t bytes, backend::device* home)
      : first_(first), bytes_(bytes), home_(home) {}

  std::size_t bytes() const override { return bytes_; }
  void* address() const override { return first_; }
  backend::device* home() const override { return home_; }
  backend::handle part_handle(std::size_t offset, std::size_t /*size*/) override {
    return to_handle(first_) + offset;
  }

 private:
  void* first_;
  std::size_t bytes_;
  backend::device* home_;
};

event_handle handle_of(const backend::native_event& which) {
  return from_handle<event_handle>(which.event_handle());
}

}  // namespace

std::vector<backend::handle> context::context_handles() {
  std::vector<backend::handle> handles;
  handles.reserve(devices_.size());
  for (device_resources& each : devices_) handles.push_back(to_handle(each.context()));
  return handles;
}

backend::adopted_stream context::adopt_stream(backend::foreign passed, backend::queue_form /*form*/,
                                              backend::device* /*owner*/) {
  auto* const borrowed = from_handle<stream_handle>(passed.value);
  if (passed.value == per_thread_stream)
    fail(error_kind::invalid,
         "CU_STREAM_PER_THREAD cannot become a queue, which several threads submit to. Create a "
         "stream for it.");
  context_handle home = nullptr;
  if (passed.value <= legacy_stream) {
    // It stands for the default stream of whichever context is current.
    driver.get_current_context(&home);
  } else if (const status result = driver.get_stream_context(borrowed, &home); is_failure(result)) {
    throw describe(result, error_kind::invalid, "use the CUstream that was passed");
  }
  const std::optional<device_handle> gpu = device_of(home);
  const auto adopt_in = [&](device_resources& place) -> backend::adopted_stream {
    return {.adopted = std::make_unique<stream>(place, borrowed),
            .owner = &place.owner,
            .is_borrowed = true};
  };
  for (device_resources& each : devices_)
    if (each.owner.handle() == gpu && each.context() == home) return adopt_in(each);
  if (passed.value <= legacy_stream) return adopt_in(devices_.front());
  fail(error_kind::invalid,
       "the CUstream belongs to another CUcontext than the sycl::context does. Pass a context that "
       "make_context made from its own.");
}

std::unique_ptr<backend::native_event> context::adopt_event(backend::foreign passed) {
  if (passed.value == 0) fail(error_kind::invalid, "the CUevent that was passed is null.");
  return std::make_unique<event>(devices_.front().context(),
                                 from_handle<event_handle>(passed.value));
}

std::optional<backend::foreign_allocation> context::locate(const void* pointer) {
  unsigned type = 0;
  unsigned is_managed = 0;
  int ordinal = -1;
  backend::foreign_allocation found;
  using enum pointer_attribute;
  pointer_attribute asked[] = {memory_type, managed, device_ordinal};
  void* answers[] = {&type, &is_managed, &ordinal};
  const context_scope scope(devices_.front().context());
  if (driver.get_pointer_attributes(std::size(asked), asked, answers, pointer) != status::success ||
      type == 0)
    return std::nullopt;

  using backend::memory_kind;
  found.kind = is_managed != 0            ? memory_kind::shared
               : type == host_memory_type ? memory_kind::host
                                          : memory_kind::device;
  if (found.kind == memory_kind::host) return found;
  device_handle gpu = host_device;
  driver.get_device(&gpu, ordinal);
  for (device_resources& each : devices_)
    if (each.owner.handle() == gpu) found.owner = &each.owner;
  if (found.owner == nullptr && found.kind == memory_kind::device) return std::nullopt;
  if (found.owner == nullptr) found.owner = &devices_.front().owner;
  return found;
}

std::unique_ptr<backend::native_memory> context::adopt_memory(backend::foreign passed) {
  auto* const first = from_handle<std::byte*>(passed.value);
  const auto found = locate(first);
  const context_scope scope(devices_.front().context());
  void* start = nullptr;
  std::size_t bytes = 0;
  if (!found || driver.get_address_range(&start, &bytes, first) != status::success)
    fail(error_kind::invalid,
         "{} is not memory that CUDA allocated for a device of the context, so it cannot become a "
         "buffer.",
         static_cast<void*>(first));
  bytes -= gap_of_allocation(start);
  return std::make_unique<borrowed_memory>(first, static_cast<std::byte*>(start) + bytes - first,
                                           found->owner);
}

// Spoke's own contexts share the primary ones, but not their allocations.
std::optional<backend::foreign_allocation> context::find_allocation(const void* pointer) {
  if (!is_adopted_ && is_own_allocation(pointer)) return std::nullopt;
  return locate(pointer);
}

backend::queue_handle stream::share() {
  native_->note_sharing();
  return {to_handle(native_->stream())};
}

std::unique_ptr<backend::native_event> stream::record(
    std::unique_ptr<backend::native_event> finished) {
  const context_scope scope(native_->context());
  if (!finished)
    finished = std::make_unique<event>(create_event(native_->context(), event_with_timing));
  check(driver.record_event(handle_of(*finished), native_->stream()), "record a CUevent");
  return finished;
}

stream::ticket stream::follow_event(backend::native_event& earlier) {
  const context_scope scope(native_->context());
  check(driver.order_after_event(native_->stream(), handle_of(earlier), 0),
        "order a stream after a CUevent");
  return next_ticket();
}

// Libraries use the default stream unless they are told another, and this stream does not wait for
// that one by itself.
void stream::run_host_task(const std::function<void()>& task) {
  const context_scope scope(native_->context());
  task();
  constexpr std::string_view action = "wait for a host task's work in the default stream";
  const std::scoped_lock lock(mutex_);
  const context_scope again(native_->context());  // the task may have changed it
  check(driver.record_event(native_->handoff(), nullptr), action);
  check(driver.order_after_event(native_->stream(), native_->handoff(), 0), action);
}

}  // namespace spoke::cuda
