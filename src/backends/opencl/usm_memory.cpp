// Memory from cl_intel_unified_shared_memory.
#include <algorithm>

#include "backends/opencl/memory.hpp"

namespace spoke::opencl {
namespace {

using backend::memory_kind;

template <typename Pointer>
Pointer require(const icd::platform& driver, const char* name) {
  if (const auto found = driver.extension<Pointer>(name)) return found;
  fail(error_kind::runtime,
       "the driver of '{}' lists cl_intel_unified_shared_memory, but lacks {}. Update it, or set "
       "SPOKE_OPENCL_MEMORY=svm.",
       driver.name, name);
}

#define SPOKE_REQUIRE(name) name##_fn name = require<name##_fn>(context_.driver, #name)

class usm_memory final : public memory {
 public:
  explicit usm_memory(native_context& context) : context_(context) {}

  void* allocate(const device& owner, memory_kind kind, std::size_t bytes) override {
    cl_int result = CL_SUCCESS;
    if (kind == memory_kind::host)
      return clHostMemAllocINTEL(context_.handle(), nullptr, bytes, largest_type_bytes, &result);
    return (kind == memory_kind::device ? clDeviceMemAllocINTEL : clSharedMemAllocINTEL)(
        context_.handle(), owner.id(), nullptr, bytes, largest_type_bytes, &result);
  }

  // Nothing uses the memory, but a driver may count it as used by any kernel that is running. PoCL
  // does not, and its blocking free crashes if another thread is enqueueing a command.
  void release(void* allocation) noexcept override {
    (context_.devices.front()->is_pocl() ? clMemFreeINTEL : clMemBlockingFreeINTEL)(
        context_.handle(), allocation);
  }

  cl_int copy(cl_command_queue queue, void* to, const void* from, std::size_t bytes,
              bool blocks) override {
    return clEnqueueMemcpyINTEL(queue, blocks, to, from, bytes, 0, nullptr, nullptr);
  }

  cl_int fill(cl_command_queue queue, void* to, std::span<const std::byte> pattern,
              std::size_t bytes) override {
    return clEnqueueMemFillINTEL(queue, to, pattern.data(), pattern.size(), bytes, 0, nullptr,
                                 nullptr);
  }

  // The driver refuses memory that cannot migrate, for which the hint means nothing.
  void prefetch(cl_command_queue queue, const void* first, std::size_t bytes) override {
    if (migrate_ != nullptr) migrate_(queue, first, bytes, 0, 0, nullptr, nullptr);
  }

  cl_int set_argument(cl_kernel kernel, cl_uint index, const void* pointer) override {
    return clSetKernelArgMemPointerINTEL(kernel, index, pointer);
  }

  std::optional<backend::foreign_allocation> find(const void* pointer) override {
    cl_unified_shared_memory_type_intel type = CL_MEM_TYPE_UNKNOWN_INTEL;
    clGetMemAllocInfoINTEL(context_.handle(), pointer, CL_MEM_ALLOC_TYPE_INTEL, sizeof type, &type,
                           nullptr);
    if (type == CL_MEM_TYPE_HOST_INTEL) return {{memory_kind::host, nullptr}};
    if (type != CL_MEM_TYPE_DEVICE_INTEL && type != CL_MEM_TYPE_SHARED_INTEL) return std::nullopt;
    cl_device_id id = nullptr;
    clGetMemAllocInfoINTEL(context_.handle(), pointer, CL_MEM_ALLOC_DEVICE_INTEL,
                           sizeof(cl_device_id), static_cast<void*>(&id), nullptr);
    const auto owner = std::ranges::find(context_.devices, id, &device::id);
    return {{type == CL_MEM_TYPE_DEVICE_INTEL ? memory_kind::device : memory_kind::shared,
             owner != context_.devices.end() ? *owner : nullptr}};
  }

  std::shared_lock<std::shared_mutex> expose_to(cl_kernel kernel, const device& owner,
                                                std::uint64_t& seen) override {
    if (seen != 0) return {};
    allow(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL);
    if (owner.info().host_allocations)
      allow(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL);
    if (owner.info().shared_allocations)
      allow(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL);
    seen = 1;
    return {};
  }

 private:
  void allow(cl_kernel kernel, cl_kernel_exec_info access) const {
    constexpr cl_bool allowed = CL_TRUE;
    check(context_.cl.clSetKernelExecInfo(kernel, access, sizeof allowed, &allowed),
          "let a kernel use USM");
  }

  native_context& context_;
  SPOKE_REQUIRE(clHostMemAllocINTEL);
  SPOKE_REQUIRE(clDeviceMemAllocINTEL);
  SPOKE_REQUIRE(clSharedMemAllocINTEL);
  SPOKE_REQUIRE(clMemFreeINTEL);
  SPOKE_REQUIRE(clMemBlockingFreeINTEL);
  SPOKE_REQUIRE(clEnqueueMemcpyINTEL);
  SPOKE_REQUIRE(clEnqueueMemFillINTEL);
  SPOKE_REQUIRE(clSetKernelArgMemPointerINTEL);
  SPOKE_REQUIRE(clGetMemAllocInfoINTEL);
  clEnqueueMigrateMemINTEL_fn migrate_ =
      context_.driver.extension<clEnqueueMigrateMemINTEL_fn>("clEnqueueMigrateMemINTEL");
};

#undef SPOKE_REQUIRE

}  // namespace

std::unique_ptr<memory> make_usm_memory(native_context& context) {
  return std::make_unique<usm_memory>(context);
}

}  // namespace spoke::opencl
