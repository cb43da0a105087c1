// Kernel arguments that are neither numbers nor pointers.
#pragma once

#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

// Local memory, by its size in bytes.
typedef struct RawWorkGroupMemoryTy {
  size_t nbytes;
} RawWorkGroupMemory;
typedef struct DPCTLOpaqueSyclWorkGroupMemory* DPCTLSyclWorkGroupMemoryRef;

DPCTL_API DPCTLSyclWorkGroupMemoryRef DPCTLWorkGroupMemory_Create(size_t bytes);
DPCTL_API void DPCTLWorkGroupMemory_Delete(DPCTLSyclWorkGroupMemoryRef memory);
DPCTL_API bool DPCTLWorkGroupMemory_Available(void);

// A copy of any value, such as a struct.
typedef struct DPCTLOpaqueSyclRawKernelArg* DPCTLSyclRawKernelArgRef;

DPCTL_API DPCTLSyclRawKernelArgRef DPCTLRawKernelArg_Create(void* value, size_t bytes);
DPCTL_API void DPCTLRawKernelArg_Delete(DPCTLSyclRawKernelArgRef argument);
DPCTL_API bool DPCTLRawKernelArg_Available(void);

DPCTL_C_EXTERN_C_END
