// Kernels.
#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_API DPCTLSyclKernelRef DPCTLKernel_Copy(DPCTLSyclKernelRef kernel);
DPCTL_API void DPCTLKernel_Delete(DPCTLSyclKernelRef kernel);
// SIZE_MAX after a failure.
DPCTL_API size_t DPCTLKernel_GetNumArgs(DPCTLSyclKernelRef kernel);

// Each is the `sycl::info::kernel_device_specific` descriptor, on the device it was built for.
DPCTL_API size_t DPCTLKernel_GetWorkGroupSize(DPCTLSyclKernelRef kernel);
DPCTL_API size_t DPCTLKernel_GetPreferredWorkGroupSizeMultiple(DPCTLSyclKernelRef kernel);
DPCTL_API size_t DPCTLKernel_GetPrivateMemSize(DPCTLSyclKernelRef kernel);
DPCTL_API uint32_t DPCTLKernel_GetMaxNumSubGroups(DPCTLSyclKernelRef kernel);
DPCTL_API uint32_t DPCTLKernel_GetMaxSubGroupSize(DPCTLSyclKernelRef kernel);
DPCTL_API uint32_t DPCTLKernel_GetCompileNumSubGroups(DPCTLSyclKernelRef kernel);
DPCTL_API uint32_t DPCTLKernel_GetCompileSubGroupSize(DPCTLSyclKernelRef kernel);

DPCTL_C_EXTERN_C_END
