#include "backends/opencl/svm_memory.hpp"

#include <vector>

namespace spoke::opencl {

std::unique_lock<std::mutex> svm_memory::lock_allocator() {
  static std::mutex& one_at_a_time = *new std::mutex;
  return std::unique_lock(one_at_a_time);
}

svm_memory::svm_memory(native_context& context) : context_(context) {
  placeholder_ = context.cl.clSVMAlloc != nullptr ? allocate_with(0, largest_type_bytes) : nullptr;
  if (placeholder_ == nullptr)
    fail(error_kind::runtime,
         "the driver of '{}' lists shared virtual memory, but does not allocate any. Update it.",
         context.driver.name);
}

svm_memory::~svm_memory() {
  if (drivers_may_be_gone()) return;
  const auto turn = lock_allocator();
  context_.cl.clSVMFree(context_.handle(), placeholder_);
}

void* svm_memory::allocate(const device& owner, backend::memory_kind kind, std::size_t bytes) {
  if (kind == backend::memory_kind::device) return allocate_with(0, bytes);
  const cl_svm_mem_flags atomics = owner.info().atomic_shared_allocations ? CL_MEM_SVM_ATOMICS : 0;
  return allocate_with(CL_MEM_SVM_FINE_GRAIN_BUFFER | atomics, bytes);
}

void* svm_memory::allocate_with(cl_svm_mem_flags flags, std::size_t bytes) {
  auto turn = lock_allocator();
  void* allocation = context_.cl.clSVMAlloc(context_.handle(), CL_MEM_READ_WRITE | flags, bytes,
                                            largest_type_bytes);
  turn.unlock();
  if (allocation == nullptr) return nullptr;
  const std::scoped_lock lock(mutex_);
  sizes_.emplace(allocation, bytes);
  ++generation_;
  return allocation;
}

void svm_memory::release(void* allocation) noexcept {
  {
    const std::scoped_lock lock(mutex_);
    sizes_.erase(allocation);
    ++generation_;
  }
  context_.wait_for_all_queues();
  const auto turn = lock_allocator();
  context_.cl.clSVMFree(context_.handle(), allocation);
}

cl_int svm_memory::copy(cl_command_queue queue, void* to, const void* from, std::size_t bytes,
                        bool blocks) {
  return context_.cl.clEnqueueSVMMemcpy(queue, blocks, to, from, bytes, 0, nullptr, nullptr);
}

cl_int svm_memory::fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern,
                        std::size_t bytes) {
  return context_.cl.clEnqueueSVMMemFill(queue, to, pattern.data(), pattern.size(), bytes, 0,
                                         nullptr, nullptr);
}

cl_int svm_memory::set_argument(cl_kernel kernel, cl_uint index, const void* pointer) {
  return context_.cl.clSetKernelArgSVMPointer(kernel, index, pointer);
}

std::shared_lock<std::shared_mutex> svm_memory::expose_to(cl_kernel kernel, const device& /*owner*/,
                                                          std::uint64_t& seen) {
  std::shared_lock lock(mutex_);
  if (seen == generation_) return lock;
  std::vector<const void*> pointers;
  pointers.reserve(sizes_.size());
  for (const auto& [pointer, bytes] : sizes_) pointers.push_back(pointer);
  check(context_.cl.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                        pointers.size() * sizeof(void*),
                                        static_cast<const void*>(pointers.data())),
        "let a kernel use shared virtual memory");
  seen = generation_;
  return lock;
}

bool svm_memory::is_svm(const void* pointer) {
  const std::shared_lock lock(mutex_);
  const auto below = sizes_.lower_bound(pointer);
  return below != sizes_.end() &&
         std::less<>()(pointer, static_cast<const std::byte*>(below->first) + below->second);
}

std::unique_ptr<memory> make_svm_memory(native_context& context) {
  return std::make_unique<svm_memory>(context);
}

}  // namespace spoke::opencl
