// Unified shared memory.
#include "handles.hpp"

namespace spoke::capi {
namespace {

DPCTLSyclUSMRef give_memory(sycl::usm::alloc kind, std::size_t alignment, std::size_t bytes,
                            DPCTLSyclQueueRef queue) {
  const sycl::queue& where = SPOKE_OBJECT(queue);
  if (void* memory = sycl::aligned_alloc(alignment, bytes, where, kind)) return wrap(memory);
  if ((alignment & (alignment - 1)) != 0)
    fail(error_kind::invalid, "an alignment must be a power of two, and {} is not.", alignment);
  const sycl::device device = where.get_device();
  fail(error_kind::memory_allocation,
       "cannot allocate {} bytes for '{}'. An allocation has from 1 to {} bytes, and the device "
       "has {} in all.",
       bytes, device.get_info<sycl::info::device::name>(),
       device.get_info<sycl::info::device::max_mem_alloc_size>(),
       device.get_info<sycl::info::device::global_mem_size>());
}

}  // namespace
}  // namespace spoke::capi

using namespace spoke::capi;

#define SPOKE_ALLOCATORS(kind)                                                                    \
  DPCTLSyclUSMRef DPCTLmalloc_##kind(size_t bytes, DPCTLSyclQueueRef queue) {                     \
    return guarded([&] { return give_memory(sycl::usm::alloc::kind, 0, bytes, queue); });         \
  }                                                                                               \
  DPCTLSyclUSMRef DPCTLaligned_alloc_##kind(size_t alignment, size_t bytes,                       \
                                            DPCTLSyclQueueRef queue) {                            \
    return guarded([&] { return give_memory(sycl::usm::alloc::kind, alignment, bytes, queue); }); \
  }

SPOKE_ALLOCATORS(device)
SPOKE_ALLOCATORS(host)
SPOKE_ALLOCATORS(shared)

void DPCTLfree_with_queue(DPCTLSyclUSMRef memory, DPCTLSyclQueueRef queue) {
  guarded([&] { sycl::free(memory, SPOKE_OBJECT(queue)); });
}

void DPCTLfree_with_context(DPCTLSyclUSMRef memory, DPCTLSyclContextRef context) {
  guarded([&] { sycl::free(memory, SPOKE_OBJECT(context)); });
}

DPCTLSyclUSMType DPCTLUSM_GetPointerType(DPCTLSyclUSMRef memory, DPCTLSyclContextRef context) {
  return guarded([&] {
    switch (sycl::get_pointer_type(memory, SPOKE_OBJECT(context))) {
      case sycl::usm::alloc::device:
        return DPCTL_USM_DEVICE;
      case sycl::usm::alloc::shared:
        return DPCTL_USM_SHARED;
      case sycl::usm::alloc::host:
        return DPCTL_USM_HOST;
      default:
        return DPCTL_USM_UNKNOWN;
    }
  });
}

DPCTLSyclDeviceRef DPCTLUSM_GetPointerDevice(DPCTLSyclUSMRef memory, DPCTLSyclContextRef context) {
  return guarded([&] { return give(sycl::get_pointer_device(memory, SPOKE_OBJECT(context))); });
}
