// Programs, which build for every kind of device.
#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

// `options` may be null. After a failure, DPCTLService_GetLastError has the compiler's log.
DPCTL_API DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSpirv(DPCTLSyclContextRef context,
                                                                     DPCTLSyclDeviceRef device,
                                                                     const void* module,
                                                                     size_t bytes,
                                                                     const char* options);
DPCTL_API DPCTLSyclKernelBundleRef
DPCTLKernelBundle_CreateFromOCLSource(DPCTLSyclContextRef context, DPCTLSyclDeviceRef device,
                                      const char* source, const char* options);
DPCTL_API DPCTLSyclKernelBundleRef DPCTLKernelBundle_Copy(DPCTLSyclKernelBundleRef bundle);
DPCTL_API void DPCTLKernelBundle_Delete(DPCTLSyclKernelBundleRef bundle);

DPCTL_API bool DPCTLKernelBundle_HasKernel(DPCTLSyclKernelBundleRef bundle, const char* name);
DPCTL_API DPCTLSyclKernelRef DPCTLKernelBundle_GetKernel(DPCTLSyclKernelBundleRef bundle,
                                                         const char* name);

DPCTL_C_EXTERN_C_END
