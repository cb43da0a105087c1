// Shared virtual memory: coarse-grained for the device, which is never mapped, and fine-grained for
// host and shared allocations.
#pragma once

#include <functional>
#include <map>

#include "backends/opencl/memory.hpp"

namespace spoke::opencl {

class svm_memory : public memory {
 public:
  explicit svm_memory(native_context& context);
  ~svm_memory() override;

  void* allocate(const device& owner, backend::memory_kind kind, std::size_t bytes) override;
  void release(void* allocation) noexcept override;
  cl_int copy(cl_command_queue queue, void* to, const void* from, std::size_t bytes,
              bool blocks) override;
  cl_int fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern,
              std::size_t bytes) override;
  cl_int set_argument(cl_kernel kernel, cl_uint index, const void* pointer) override;
  std::shared_lock<std::shared_mutex> expose_to(cl_kernel kernel, const device& owner,
                                                std::uint64_t& seen) override;

 protected:
  // NVIDIA's driver may refuse an allocation while another thread frees one, in any context.
  static std::unique_lock<std::mutex> lock_allocator();

  bool is_svm(const void* pointer);

  native_context& context_;

 private:
  void* allocate_with(cl_svm_mem_flags flags, std::size_t bytes);

  std::shared_mutex mutex_;
  std::map<const void*, std::size_t, std::greater<>> sizes_;
  std::uint64_t generation_ = 0;  // of `sizes_`
  void* placeholder_;             // a kernel's list of pointers can be replaced, but not emptied
};

}  // namespace spoke::opencl
