// Events.
#pragma once

#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"
#include "dpctl_vector.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_DECLARE_VECTOR(Event)

// An event that is complete.
DPCTL_API DPCTLSyclEventRef DPCTLEvent_Create(void);
DPCTL_API DPCTLSyclEventRef DPCTLEvent_Copy(DPCTLSyclEventRef event);
DPCTL_API void DPCTLEvent_Delete(DPCTLSyclEventRef event);

DPCTL_API void DPCTLEvent_Wait(DPCTLSyclEventRef event);
// Also reports the asynchronous errors of the event's queue.
DPCTL_API void DPCTLEvent_WaitAndThrow(DPCTLSyclEventRef event);

DPCTL_API DPCTLSyclBackendType DPCTLEvent_GetBackend(DPCTLSyclEventRef event);
DPCTL_API DPCTLSyclEventStatusType DPCTLEvent_GetCommandExecutionStatus(DPCTLSyclEventRef event);
DPCTL_API DPCTLEventVectorRef DPCTLEvent_GetWaitList(DPCTLSyclEventRef event);

// Nanoseconds. The queue needs DPCTL_ENABLE_PROFILING.
DPCTL_API uint64_t DPCTLEvent_GetProfilingInfoSubmit(DPCTLSyclEventRef event);
DPCTL_API uint64_t DPCTLEvent_GetProfilingInfoStart(DPCTLSyclEventRef event);
DPCTL_API uint64_t DPCTLEvent_GetProfilingInfoEnd(DPCTLSyclEventRef event);

DPCTL_C_EXTERN_C_END
