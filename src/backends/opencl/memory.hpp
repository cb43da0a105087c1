// Memory that kernels reach through pointers, whichever part of OpenCL it comes from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <shared_mutex>
#include <span>

#include "backend/interop.hpp"
#include "backends/opencl/native_context.hpp"

namespace spoke::opencl {

// The size of OpenCL's largest type: every allocation's alignment, and the longest fill pattern.
inline constexpr std::size_t largest_type_bytes = 128;

// For one context. Thread-safe.
class memory {
 public:
  virtual ~memory() = default;

  // Null if memory is short. `owner` has this kind of memory.
  virtual void* allocate(const device& owner, backend::memory_kind kind, std::size_t bytes) = 0;

  // A driver counts every kernel as using all the memory, so this may wait for them.
  virtual void release(void* allocation) noexcept = 0;

  // Either side may be ordinary host memory.
  virtual cl_int copy(cl_command_queue queue, void* to, const void* from, std::size_t bytes,
                      bool blocks) = 0;

  // The pattern's size is a power of two up to `largest_type_bytes`, and `to` is aligned to it.
  virtual cl_int fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern,
                      std::size_t bytes) = 0;

  virtual void prefetch(cl_command_queue, const void*, std::size_t) {}

  // `pointer` is in this memory, or in the host's if the device uses that.
  virtual cl_int set_argument(cl_kernel kernel, cl_uint index, const void* pointer) = 0;

  // Whoever allocated it. OpenCL can only say so of USM.
  virtual std::optional<backend::foreign_allocation> find(const void* /*pointer*/) {
    return std::nullopt;
  }

  // Lets the kernel follow pointers into all of this memory, in launches that are enqueued while
  // the result is held. `seen` starts at 0 and stays with the kernel.
  virtual std::shared_lock<std::shared_mutex> expose_to(cl_kernel kernel, const device& owner,
                                                        std::uint64_t& seen) = 0;
};

std::unique_ptr<memory> make_usm_memory(native_context& context);
std::unique_ptr<memory> make_svm_memory(native_context& context);
std::unique_ptr<memory> make_nvidia_memory(native_context& context);

}  // namespace spoke::opencl
