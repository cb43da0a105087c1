#include "backends/cuda/stream_resources.hpp"

#include <algorithm>
#include <utility>

#include <sycl/abi/builtins.hpp>

#include "support/failure_log.hpp"

namespace spoke::cuda {
namespace {

constexpr std::size_t first_scratch_bytes = std::size_t{64} * 1024;

}  // namespace

stream_resources::stream_resources(context_handle owner)
    : context_(owner),
      marker_(create_event(owner, event_without_timing)),
      handoff_(create_event(owner, event_without_timing)) {}

void stream_resources::use_own_stream() {
  current_ = own_stream_.get();
  if (current_ != nullptr) return;
  const context_scope scope(context_);
  stream_handle created = nullptr;
  check(driver.create_stream(&created, stream_non_blocking), "create a CUDA stream");
  own_stream_ = unique_stream(created, {context_});
  current_ = created;
}

void stream_resources::drop_shared_stream() {
  if (std::exchange(is_shared_, false) && current_ == own_stream_.get()) own_stream_.reset();
}

unique_device_memory stream_resources::allocate(std::size_t bytes) const {
  void* memory = nullptr;
  check(driver.allocate_device(&memory, bytes),
        fmt::format("allocate {} bytes of working memory for a kernel", bytes));
  return {memory, {context_}};
}

void* stream_resources::prepare_scratch(std::size_t bytes) {
  if (bytes > scratch_bytes_) {
    const std::size_t grown = std::max({bytes, 2 * scratch_bytes_, first_scratch_bytes});
    scratch_.push_back(allocate(grown));
    scratch_bytes_ = grown;
    scratch_is_zeroed_ = false;
  }
  void* scratch = scratch_.back().get();
  if (!scratch_is_zeroed_)
    check(driver.set_8(scratch, 0, abi::zeroed_scratch_bytes, stream()),
          "clear a kernel's working memory");
  scratch_is_zeroed_ = true;
  return scratch;
}

void stream_resources::prepare_failure_log(ptx_frame& frame) {
  if (!log_memory_) {
    constexpr std::string_view action = "make room for a kernel's error messages";
    last_failure_ = allocate(sizeof(std::uint64_t));
    check(driver.set_8(last_failure_.get(), 0, sizeof(std::uint64_t), stream()), action);
    void* memory = nullptr;
    check(driver.allocate_host(&memory, sizeof(ptx_failure_log), host_memory_portable_and_mapped),
          action);
    log_memory_ = unique_host_memory(memory, {context_});
    if (memory != nullptr) log_ = new (memory) ptx_failure_log{};
  }
  frame.failures = log_;
  frame.last_failure = static_cast<std::uint64_t*>(last_failure_.get());
  frame.launch_number = ++launch_number_;
}

void stream_resources::take_failures(std::vector<error>& errors) {
  ptx_failure_log* log = log_;
  // The log's memory goes away with the driver, which may shut down before the last queue does.
  context_handle current = nullptr;
  if (log == nullptr || driver.get_current_context(&current) == status::deinitialized) return;
  take_logged_failures(*log, errors);
}

std::unique_ptr<stream_resources> device_resources::borrow() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return std::make_unique<stream_resources>(context());
  std::unique_ptr<stream_resources> taken = std::move(idle_.back());
  idle_.pop_back();
  return taken;
}

void device_resources::give_back(std::unique_ptr<stream_resources> idle) {
  idle->drop_shared_stream();
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(idle));
}

}  // namespace spoke::cuda
