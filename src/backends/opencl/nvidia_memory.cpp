// NVIDIA's driver has only coarse-grained SVM. Host and shared allocations are buffers in pinned
// host memory that stay mapped: the GPU sees them at the host's address.
#include <cstring>
#include <unordered_map>

#include "backends/opencl/nvidia_fills.hpp"
#include "backends/opencl/svm_memory.hpp"

namespace spoke::opencl {
namespace {

// From cl_nv_create_buffer.
using create_buffer_function = cl_mem (*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*,
                                          cl_int*);
constexpr cl_bitfield located_on_host = 1;

class nvidia_memory final : public svm_memory {
 public:
  explicit nvidia_memory(native_context& context)
      : svm_memory(context),
        create_buffer_(context.driver.extension<create_buffer_function>("clCreateBufferNV")),
        mapping_queue_(context.add_queue(*context.devices.front(), false)) {
    if (create_buffer_ == nullptr)
      fail(error_kind::runtime,
           "the driver of '{}' lists cl_nv_create_buffer, but lacks clCreateBufferNV. Update it.",
           context.driver.name);
  }

  void* allocate(const device& owner, backend::memory_kind kind, std::size_t bytes) override {
    void* const made = kind == backend::memory_kind::device
                           ? svm_memory::allocate(owner, kind, bytes)
                           : allocate_on_host(bytes);
    // After a kernel's fault the driver grants nothing, which must not pass for a full GPU.
    if (const cl_int earlier = made == nullptr ? context_.wait_for_all_queues() : CL_SUCCESS)
      throw describe(earlier, error_kind::kernel, "allocate memory for the GPU");
    return made;
  }

  void release(void* allocation) noexcept override {
    std::unique_lock lock(mutex_);
    auto entry = buffers_.extract(allocation);
    lock.unlock();
    if (!entry) return svm_memory::release(allocation);
    const auto turn = lock_allocator();
    context_.cl.clEnqueueUnmapMemObject(mapping_queue_, entry.mapped().get(), allocation, 0,
                                        nullptr, nullptr);
    context_.cl.clFinish(mapping_queue_);
    entry.mapped().reset();
  }

  // To the driver, mapped buffers are ordinary host memory. So the host copies and fills them.
  cl_int copy(cl_command_queue queue, void* to, const void* from, std::size_t bytes,
              bool blocks) override {
    if (is_svm(to) || is_svm(from)) return svm_memory::copy(queue, to, from, bytes, blocks);
    const cl_int result = context_.cl.clFinish(queue);
    if (result == CL_SUCCESS) std::memmove(to, from, bytes);
    return result;
  }

  cl_int fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern,
              std::size_t bytes) override {
    if (is_svm(to))
      return fills_.enqueue(queue, to, pattern, bytes)
                 ? CL_SUCCESS
                 : svm_memory::fill(queue, to, pattern, bytes);
    const cl_int result = context_.cl.clFinish(queue);
    if (result != CL_SUCCESS) return result;
    auto* first = static_cast<std::byte*>(std::memcpy(to, pattern.data(), pattern.size()));
    for (std::size_t done = pattern.size(); done < bytes; done *= 2)
      std::memcpy(first + done, first, std::min(done, bytes - done));
    return CL_SUCCESS;
  }

  cl_int set_argument(cl_kernel kernel, cl_uint index, const void* pointer) override {
    const std::scoped_lock lock(mutex_);
    const auto found = buffers_.find(const_cast<void*>(pointer));
    if (found == buffers_.end()) return svm_memory::set_argument(kernel, index, pointer);
    cl_mem buffer = found->second.get();
    return context_.cl.clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<void*>(&buffer));
  }

  // The GPU reaches SVM that a kernel does not list, and each listed pointer slows every launch.
  std::shared_lock<std::shared_mutex> expose_to(cl_kernel, const device&, std::uint64_t&) override {
    return {};
  }

 private:
  void* allocate_on_host(std::size_t bytes) {
    const auto turn = lock_allocator();
    cl_int result = CL_SUCCESS;
    owned<cl_mem> buffer(create_buffer_(context_.handle(), CL_MEM_READ_WRITE, located_on_host,
                                        bytes, nullptr, &result),
                         {context_.cl.clReleaseMemObject});
    if (!buffer) return nullptr;
    void* mapped = context_.cl.clEnqueueMapBuffer(mapping_queue_, buffer.get(), CL_TRUE,
                                                  CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr,
                                                  nullptr, &result);
    if (mapped == nullptr) return nullptr;
    const std::scoped_lock lock(mutex_);
    buffers_.emplace(mapped, std::move(buffer));
    return mapped;
  }

  create_buffer_function create_buffer_;
  cl_command_queue mapping_queue_;
  nvidia_fills fills_{context_};
  std::mutex mutex_;
  std::unordered_map<void*, owned<cl_mem>> buffers_;
};

}  // namespace

std::unique_ptr<memory> make_nvidia_memory(native_context& context) {
  return std::make_unique<nvidia_memory>(context);
}

}  // namespace spoke::opencl
