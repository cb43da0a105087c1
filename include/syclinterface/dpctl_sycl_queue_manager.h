// The current queue: the top of this thread's stack, or else the process's global queue.
#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_API DPCTLSyclQueueRef DPCTLQueueMgr_GetCurrentQueue(void);
DPCTL_API bool DPCTLQueueMgr_IsCurrentQueue(DPCTLSyclQueueRef queue);
DPCTL_API bool DPCTLQueueMgr_GlobalQueueIsCurrent(void);
// Until this is called, the global queue is on the default device.
DPCTL_API void DPCTLQueueMgr_SetGlobalQueue(DPCTLSyclQueueRef queue);
DPCTL_API void DPCTLQueueMgr_PushQueue(DPCTLSyclQueueRef queue);
DPCTL_API void DPCTLQueueMgr_PopQueue(void);
DPCTL_API size_t DPCTLQueueMgr_GetQueueStackSize(void);

DPCTL_C_EXTERN_C_END
