// Queues, and the commands that they take.
#pragma once

#include "dpctl_error_handler_type.h"
#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

// `properties` joins DPCTLQueuePropertyType's. Without `on_error`, asynchronous errors go to the
// context's callback, or else to stderr. They never end the process.
DPCTL_API DPCTLSyclQueueRef DPCTLQueue_Create(DPCTLSyclContextRef context,
                                              DPCTLSyclDeviceRef device,
                                              error_handler_callback* on_error, int properties);
DPCTL_API DPCTLSyclQueueRef DPCTLQueue_CreateForDevice(DPCTLSyclDeviceRef device,
                                                       error_handler_callback* on_error,
                                                       int properties);
DPCTL_API DPCTLSyclQueueRef DPCTLQueue_Copy(DPCTLSyclQueueRef queue);
DPCTL_API void DPCTLQueue_Delete(DPCTLSyclQueueRef queue);
DPCTL_API bool DPCTLQueue_AreEq(DPCTLSyclQueueRef first, DPCTLSyclQueueRef second);
DPCTL_API size_t DPCTLQueue_Hash(DPCTLSyclQueueRef queue);

DPCTL_API DPCTLSyclBackendType DPCTLQueue_GetBackend(DPCTLSyclQueueRef queue);
DPCTL_API DPCTLSyclContextRef DPCTLQueue_GetContext(DPCTLSyclQueueRef queue);
DPCTL_API DPCTLSyclDeviceRef DPCTLQueue_GetDevice(DPCTLSyclQueueRef queue);
DPCTL_API bool DPCTLQueue_IsInOrder(DPCTLSyclQueueRef queue);
DPCTL_API bool DPCTLQueue_HasEnableProfiling(DPCTLSyclQueueRef queue);

// Also reports asynchronous errors.
DPCTL_API void DPCTLQueue_Wait(DPCTLSyclQueueRef queue);

// Local memory, as an array of one to three dimensions of a number type.
typedef struct MDLocalAccessorTy {
  size_t ndim;
  DPCTLKernelArgType dpctl_type_id;
  size_t dim0, dim1, dim2;
} MDLocalAccessor;

// A number is passed by its address. Ranges are in SYCL's order: the last dimension is OpenCL's 0.
DPCTL_API DPCTLSyclEventRef
DPCTLQueue_SubmitRange(DPCTLSyclKernelRef kernel, DPCTLSyclQueueRef queue, void** arguments,
                       const DPCTLKernelArgType* types, size_t argument_count, const size_t* range,
                       size_t dimensions, const DPCTLSyclEventRef* after, size_t after_count);
DPCTL_API DPCTLSyclEventRef
DPCTLQueue_SubmitNDRange(DPCTLSyclKernelRef kernel, DPCTLSyclQueueRef queue, void** arguments,
                         const DPCTLKernelArgType* types, size_t argument_count,
                         const size_t* global_range, const size_t* local_range, size_t dimensions,
                         const DPCTLSyclEventRef* after, size_t after_count);

DPCTL_API DPCTLSyclEventRef DPCTLQueue_SubmitBarrier(DPCTLSyclQueueRef queue);
DPCTL_API DPCTLSyclEventRef DPCTLQueue_SubmitBarrierForEvents(DPCTLSyclQueueRef queue,
                                                              const DPCTLSyclEventRef* after,
                                                              size_t after_count);

DPCTL_API DPCTLSyclEventRef DPCTLQueue_Memcpy(DPCTLSyclQueueRef queue, void* to, const void* from,
                                              size_t bytes);
DPCTL_API DPCTLSyclEventRef DPCTLQueue_MemcpyWithEvents(DPCTLSyclQueueRef queue, void* to,
                                                        const void* from, size_t bytes,
                                                        const DPCTLSyclEventRef* after,
                                                        size_t after_count);
DPCTL_API DPCTLSyclEventRef DPCTLQueue_Prefetch(DPCTLSyclQueueRef queue, const void* memory,
                                                size_t bytes);
DPCTL_API DPCTLSyclEventRef DPCTLQueue_MemAdvise(DPCTLSyclQueueRef queue, const void* memory,
                                                 size_t bytes, int advice);
DPCTL_API DPCTLSyclEventRef DPCTLQueue_Memset(DPCTLSyclQueueRef queue, void* to, uint8_t value,
                                              size_t bytes);
DPCTL_API DPCTLSyclEventRef DPCTLQueue_Fill8(DPCTLSyclQueueRef queue, void* to, uint8_t value,
                                             size_t count);
DPCTL_API DPCTLSyclEventRef DPCTLQueue_Fill16(DPCTLSyclQueueRef queue, void* to, uint16_t value,
                                              size_t count);
DPCTL_API DPCTLSyclEventRef DPCTLQueue_Fill32(DPCTLSyclQueueRef queue, void* to, uint32_t value,
                                              size_t count);
DPCTL_API DPCTLSyclEventRef DPCTLQueue_Fill64(DPCTLSyclQueueRef queue, void* to, uint64_t value,
                                              size_t count);
// `value` points to two words.
DPCTL_API DPCTLSyclEventRef DPCTLQueue_Fill128(DPCTLSyclQueueRef queue, void* to, uint64_t* value,
                                               size_t count);

DPCTL_C_EXTERN_C_END
