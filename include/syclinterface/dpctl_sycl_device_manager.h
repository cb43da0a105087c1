// Lists of devices.
#pragma once

#include "dpctl_sycl_types.h"
#include "dpctl_vector.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_DECLARE_VECTOR(Device)

// A mask joins backends and device types. With no bit of one kind, it takes all of that kind.
DPCTL_API DPCTLDeviceVectorRef DPCTLDeviceMgr_GetDevices(int mask);
DPCTL_API size_t DPCTLDeviceMgr_GetNumDevices(int mask);
// -1 if the device is not among them.
DPCTL_API int DPCTLDeviceMgr_GetPositionInDevices(DPCTLSyclDeviceRef device, int mask);
// The number in the device's filter string, or -1 for a sub-device.
DPCTL_API int64_t DPCTLDeviceMgr_GetRelativeId(DPCTLSyclDeviceRef device);
// Empty: Spoke has no composite devices.
DPCTL_API DPCTLDeviceVectorRef DPCTLDeviceMgr_GetCompositeDevices(void);

// The default context of the device's platform.
DPCTL_API DPCTLSyclContextRef DPCTLDeviceMgr_GetCachedContext(DPCTLSyclDeviceRef device);
DPCTL_API const char* DPCTLDeviceMgr_GetDeviceInfoStr(DPCTLSyclDeviceRef device);
DPCTL_API void DPCTLDeviceMgr_PrintDeviceInfo(DPCTLSyclDeviceRef device);

DPCTL_C_EXTERN_C_END
