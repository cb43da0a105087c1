"""SYCL devices, queues, memory and kernels, with the interface of dpctl 0.22."""

from . import _native, _process, memory, program, utils
from ._errors import (
    SyclAsynchronousError,
    SyclContextCreationError,
    SyclDeviceCreationError,
    SyclError,
    SyclKernelInvalidRangeError,
    SyclKernelSubmitError,
    SyclQueueCreationError,
    SyclSubDeviceCreationError,
)
from ._installation import get_include, install_as_dpctl
from ._kernel_arguments import LocalAccessor, RawKernelArg, WorkGroupMemory
from ._selection import (
    get_composite_devices,
    get_devices,
    get_num_devices,
    has_accelerator_devices,
    has_cpu_devices,
    has_gpu_devices,
    select_accelerator_device,
    select_cpu_device,
    select_default_device,
    select_device_with_aspects,
    select_gpu_device,
)
from ._sycl_context import SyclContext
from ._sycl_device import SyclDevice
from ._sycl_event import SyclEvent
from ._sycl_platform import SyclPlatform, get_platforms, lsplatform
from ._sycl_queue import SyclQueue, get_device_cached_queue
from ._sycl_timer import SyclTimer

# The modules typing and enum each take as long to import as this whole package. So the first is
# never imported, and the second only once an enumeration is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import enum_types
    from .enum_types import backend_type, device_type, event_status_type, global_mem_cache_type
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'spoke' has no attribute {name!r}")
        import importlib

        module = importlib.import_module(".enum_types", __name__)
        return globals().setdefault(name, getattr(module, name, module))

    def __dir__():
        return sorted({*globals(), *__all__})


__version__ = _native.version

__all__ = [
    "LocalAccessor",
    "RawKernelArg",
    "SyclAsynchronousError",
    "SyclContext",
    "SyclContextCreationError",
    "SyclDevice",
    "SyclDeviceCreationError",
    "SyclError",
    "SyclEvent",
    "SyclKernelInvalidRangeError",
    "SyclKernelSubmitError",
    "SyclPlatform",
    "SyclQueue",
    "SyclQueueCreationError",
    "SyclSubDeviceCreationError",
    "SyclTimer",
    "WorkGroupMemory",
    "backend_type",
    "device_type",
    "enum_types",
    "event_status_type",
    "get_composite_devices",
    "get_device_cached_queue",
    "get_devices",
    "get_include",
    "get_num_devices",
    "get_platforms",
    "global_mem_cache_type",
    "has_accelerator_devices",
    "has_cpu_devices",
    "has_gpu_devices",
    "install_as_dpctl",
    "lsplatform",
    "memory",
    "program",
    "select_accelerator_device",
    "select_cpu_device",
    "select_default_device",
    "select_device_with_aspects",
    "select_gpu_device",
    "utils",
]

_process.register_hooks()
