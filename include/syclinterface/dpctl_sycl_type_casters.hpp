// For C++: a handle is a pointer to a SYCL object. Neither cast copies it or changes its owner.
#pragma once

#include <vector>

#include <sycl/sycl.hpp>

#include "dpctl_device_selection.hpp"
#include "dpctl_sycl_device_manager.h"
#include "dpctl_sycl_event_interface.h"
#include "dpctl_sycl_extension_interface.h"
#include "dpctl_sycl_platform_manager.h"

namespace dpctl::syclinterface {

// Declared only, as a table between the types of handles and of objects.
#define DPCTL_HANDLE(Handle, Object) \
  Handle handle_for(Object*);        \
  Object* object_for(Handle)
DPCTL_HANDLE(DPCTLSyclDeviceSelectorRef, dpctl_device_selector);
DPCTL_HANDLE(DPCTLSyclPlatformRef, sycl::platform);
DPCTL_HANDLE(DPCTLSyclDeviceRef, sycl::device);
DPCTL_HANDLE(DPCTLSyclContextRef, sycl::context);
DPCTL_HANDLE(DPCTLSyclQueueRef, sycl::queue);
DPCTL_HANDLE(DPCTLSyclEventRef, sycl::event);
DPCTL_HANDLE(DPCTLSyclKernelRef, sycl::kernel);
DPCTL_HANDLE(DPCTLSyclKernelBundleRef, sycl::kernel_bundle<sycl::bundle_state::executable>);
DPCTL_HANDLE(DPCTLSyclUSMRef, void);
DPCTL_HANDLE(DPCTLSyclWorkGroupMemoryRef, RawWorkGroupMemory);
DPCTL_HANDLE(DPCTLSyclRawKernelArgRef, std::vector<unsigned char>);
DPCTL_HANDLE(DPCTLPlatformVectorRef, std::vector<DPCTLSyclPlatformRef>);
DPCTL_HANDLE(DPCTLDeviceVectorRef, std::vector<DPCTLSyclDeviceRef>);
DPCTL_HANDLE(DPCTLEventVectorRef, std::vector<DPCTLSyclEventRef>);
#undef DPCTL_HANDLE

template <typename Object>
using handle_type = decltype(handle_for(static_cast<Object*>(nullptr)));

template <typename Object>
Object* unwrap(handle_type<Object> handle) {
  return reinterpret_cast<Object*>(handle);
}

template <typename Object>
handle_type<Object> wrap(const Object* object) {
  return reinterpret_cast<handle_type<Object>>(const_cast<Object*>(object));
}

}  // namespace dpctl::syclinterface
