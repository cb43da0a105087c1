// The scratch memory and the failure log that a stream gives its launches.
#pragma once

#include <algorithm>
#include <atomic>
#include <new>
#include <vector>

#include <sycl/abi/builtins.hpp>

#include "backend/context.hpp"
#include "support/spirv_entry.hpp"

namespace spoke::spirv {

// The fields are those of both `spirv_frame` and `ptx_frame`.
struct working_memory {
  void* scratch = nullptr;
  ptx_failure_log* failures = nullptr;
  std::uint64_t* last_failure = nullptr;
  std::uint64_t launch_number = 0;
};

template <typename Frame>
Frame frame_for(const backend::launch& work, const working_memory& given) {
  Frame frame{};
  frame.global_size = work.global_size;
  frame.scratch = given.scratch;
  frame.failures = given.failures;
  frame.last_failure = given.last_failure;
  frame.launch_number = given.launch_number;
  return frame;
}

inline spirv_frame spirv_frame_for(const backend::launch& work, const working_memory& given) {
  auto frame = frame_for<spirv_frame>(work, given);
  frame.local_size = work.local_size;
  frame.local_bytes = work.local_memory_bytes;
  return frame;
}

class working_memory_store {
 public:
  explicit working_memory_store(const backend::device_info& device) : device_(device) {}

  // `allocate(kind, bytes)` gives memory that is aligned for scratch memory, or null.
  // `clear(first, bytes)` enqueues a fill with zeros.
  template <typename Allocate, typename Clear>
  working_memory prepare_launch(std::size_t scratch_bytes, bool may_fail, const Allocate& allocate,
                                const Clear& clear) {
    using enum backend::memory_kind;
    if (scratch_bytes > scratch_bytes_) {
      const std::size_t grown = std::max({scratch_bytes, 2 * scratch_bytes_, first_scratch_bytes});
      scratch_ = keep(allocate(device, grown), grown);
      scratch_bytes_ = grown;
      scratch_is_zeroed_ = false;
    }
    if (scratch_bytes != 0) {
      if (!scratch_is_zeroed_) clear(scratch_, abi::zeroed_scratch_bytes);
      scratch_is_zeroed_ = !may_fail;  // a kernel that fails may not leave the first bytes zero
    }
    if (!may_fail) return {.scratch = scratch_};

    if (log_ == nullptr) {
      constexpr std::size_t word = sizeof *last_failure_;
      constexpr std::size_t log_bytes = sizeof(ptx_failure_log);
      last_failure_ = static_cast<std::uint64_t*>(keep(allocate(device, word), word));
      clear(last_failure_, word);
      void* log = keep(allocate(device_.host_allocations ? host : device, log_bytes), log_bytes);
      if (device_.host_allocations)
        new (log) ptx_failure_log{};
      else
        clear(log, log_bytes);
      log_ = static_cast<ptx_failure_log*>(log);
    }
    return {scratch_, log_, last_failure_, ++launch_number_};
  }

  // Null until a kernel that may fail has been prepared. In host memory, if the device has any.
  ptx_failure_log* failure_log() const { return log_; }

  // For the owner to release. Kernels may still use scratch memory that was outgrown.
  const std::vector<void*>& allocations() const { return allocations_; }

 private:
  static constexpr std::size_t first_scratch_bytes = std::size_t{64} * 1024;

  void* keep(void* allocated, std::size_t bytes) {
    if (allocated == nullptr)
      fail(error_kind::memory_allocation,
           "'{}' has no room for {} bytes of a kernel's working memory. Free some memory first.",
           device_.name, bytes);
    return allocations_.emplace_back(allocated);
  }

  const backend::device_info& device_;
  std::vector<void*> allocations_;

  void* scratch_ = nullptr;
  std::size_t scratch_bytes_ = 0;
  bool scratch_is_zeroed_ = false;

  std::atomic<ptx_failure_log*> log_ = nullptr;
  std::uint64_t* last_failure_ = nullptr;
  std::uint64_t launch_number_ = 0;
};

}  // namespace spoke::spirv
