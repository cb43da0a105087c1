// The C API's enumerations, with dpctl's values.
#pragma once

typedef enum {
  DPCTL_USM_UNKNOWN,
  DPCTL_USM_DEVICE,
  DPCTL_USM_SHARED,
  DPCTL_USM_HOST
} DPCTLSyclUSMType;

// Backends and device types are bits of one mask.
typedef enum {
  DPCTL_UNKNOWN_BACKEND = 0,
  DPCTL_CUDA = 0x010000,
  DPCTL_LEVEL_ZERO = 0x020000,
  DPCTL_OPENCL = 0x040000,
  DPCTL_HIP = 0x080000,
  DPCTL_NATIVE_CPU = 0x100000,
  DPCTL_ALL_BACKENDS = 0x1f0000
} DPCTLSyclBackendType;

typedef enum {
  DPCTL_UNKNOWN_DEVICE = 0,
  DPCTL_ACCELERATOR = 0x01,
  DPCTL_AUTOMATIC = 0x02,
  DPCTL_CPU = 0x04,
  DPCTL_CUSTOM = 0x08,
  DPCTL_GPU = 0x10,
  DPCTL_ALL = 0x3f
} DPCTLSyclDeviceType;

typedef enum {
  DPCTL_INT8_T,
  DPCTL_UINT8_T,
  DPCTL_INT16_T,
  DPCTL_UINT16_T,
  DPCTL_INT32_T,
  DPCTL_UINT32_T,
  DPCTL_INT64_T,
  DPCTL_UINT64_T,
  DPCTL_FLOAT32_T,
  DPCTL_FLOAT64_T,
  DPCTL_VOID_PTR,           // the argument is the pointer itself
  DPCTL_LOCAL_ACCESSOR,     // it points to an MDLocalAccessor
  DPCTL_WORK_GROUP_MEMORY,  // it is a DPCTLSyclWorkGroupMemoryRef
  DPCTL_RAW_KERNEL_ARG,     // it is a DPCTLSyclRawKernelArgRef
  DPCTL_UNSUPPORTED_KERNEL_ARG
} DPCTLKernelArgType;

typedef enum {
  host,
  cpu,
  gpu,
  accelerator,
  custom,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_shared_allocations,
  usm_system_allocations,
  usm_atomic_host_allocations,
  usm_atomic_shared_allocations,
  host_debuggable,
  emulated,
  is_component,
  is_composite
} DPCTLSyclAspectType;

typedef enum {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
} DPCTLPartitionAffinityDomainType;

typedef enum { access_supported, atomics_supported } DPCTLPeerAccessType;

typedef enum {
  DPCTL_DEFAULT_PROPERTY = 0,
  DPCTL_ENABLE_PROFILING = 1,
  DPCTL_IN_ORDER = 2
} DPCTLQueuePropertyType;

typedef enum {
  DPCTL_UNKNOWN_STATUS,
  DPCTL_SUBMITTED,
  DPCTL_RUNNING,
  DPCTL_COMPLETE
} DPCTLSyclEventStatusType;

typedef enum {
  DPCTL_MEM_CACHE_TYPE_INDETERMINATE,
  DPCTL_MEM_CACHE_TYPE_NONE,
  DPCTL_MEM_CACHE_TYPE_READ_ONLY,
  DPCTL_MEM_CACHE_TYPE_READ_WRITE
} DPCTLGlobalMemCacheType;
