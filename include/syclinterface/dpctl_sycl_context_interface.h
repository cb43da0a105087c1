// Contexts.
#pragma once

#include "dpctl_error_handler_type.h"
#include "dpctl_sycl_device_manager.h"
#include "dpctl_sycl_enum_types.h"

DPCTL_C_EXTERN_C_BEGIN

// `on_error` may be null. A context has no properties.
DPCTL_API DPCTLSyclContextRef DPCTLContext_Create(DPCTLSyclDeviceRef device,
                                                  error_handler_callback* on_error, int properties);
DPCTL_API DPCTLSyclContextRef DPCTLContext_CreateFromDevices(DPCTLDeviceVectorRef devices,
                                                             error_handler_callback* on_error,
                                                             int properties);
DPCTL_API DPCTLSyclContextRef DPCTLContext_Copy(DPCTLSyclContextRef context);
DPCTL_API void DPCTLContext_Delete(DPCTLSyclContextRef context);
DPCTL_API bool DPCTLContext_AreEq(DPCTLSyclContextRef first, DPCTLSyclContextRef second);
DPCTL_API size_t DPCTLContext_Hash(DPCTLSyclContextRef context);

DPCTL_API DPCTLSyclBackendType DPCTLContext_GetBackend(DPCTLSyclContextRef context);
DPCTL_API size_t DPCTLContext_DeviceCount(DPCTLSyclContextRef context);
DPCTL_API DPCTLDeviceVectorRef DPCTLContext_GetDevices(DPCTLSyclContextRef context);

DPCTL_C_EXTERN_C_END
