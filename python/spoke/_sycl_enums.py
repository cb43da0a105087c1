"""The enumerators of SYCL's enumerations, in order. The native module passes their numbers."""

BACKENDS = ("native_cpu", "cuda", "opencl", "level_zero", "hip")
DEVICE_TYPES = ("cpu", "gpu", "accelerator", "custom", "automatic")
CACHE_TYPES = ("none", "read_only", "read_write")
EVENT_STATES = ("submitted", "running", "complete")
USM_KINDS = ("host", "device", "shared", "unknown")
PARAMETER_KINDS = ("value", "pointer", "local")
NUMBER_KINDS = ("none", "integer", "signed", "unsigned", "float")
AFFINITY_DOMAINS = (
    "not_applicable",
    "numa",
    "L4_cache",
    "L3_cache",
    "L2_cache",
    "L1_cache",
    "next_partitionable",
)
