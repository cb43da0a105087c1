"""dpctl's enumerations, with one more backend."""

from enum import Enum

__all__ = ["backend_type", "device_type", "event_status_type", "global_mem_cache_type"]


class backend_type(Enum):
    all = 1
    cuda = 2
    hip = 3
    level_zero = 4
    opencl = 5
    native_cpu = 6


class device_type(Enum):
    all = 1
    accelerator = 2
    automatic = 3
    cpu = 4
    custom = 5
    gpu = 6


class event_status_type(Enum):
    unknown_status = 1
    submitted = 2
    running = 3
    complete = 4


class global_mem_cache_type(Enum):
    indeterminate = 1
    none = 2
    read_only = 3
    read_write = 4
