"""Finds the memory of other libraries' arrays, and whether a queue can use it where it is."""

from __future__ import annotations

import math

from . import _native, _sycl_enums
from ._sycl_context import SyclContext
from ._sycl_device import SyclDevice
from ._wrapper import type_name, wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from ._sycl_queue import SyclQueue

# DLPack's types of device.
CPU, CUDA, CUDA_HOST, CUDA_MANAGED, ONEAPI = 1, 2, 3, 13, 14

_DLPACK_CODES = {0: "i", 1: "u", 2: "f"}
_BUFFER_CODES = dict(zip("bhilqBHILQefd", "iiiiiuuuuufff", strict=True))


def usm_kind(address: int, context: SyclContext) -> str:
    return _sycl_enums.USM_KINDS[_native.pointer_kind(address, context._handle)]


def _is_packed(shape: Sequence[int], steps: Sequence[int], item: int) -> bool:
    """Whether the first dimension varies fastest, and there are no gaps."""
    for count, step in zip(shape, steps, strict=True):
        if count != 1 and step != item:
            return False
        item *= count
    return True


class Array:
    """The bytes that an array spans."""

    orders = "CF"  # in which it is contiguous
    element = ""  # as in "f4", if it is a real number
    on_host = False  # the host can reach it
    place = "ordinary host memory"
    queue: SyclQueue | None = None  # that its USM is bound to
    cuda_stream: int | None = None  # on which its library goes on working

    def __init__(self, owner: object, address: int, nbytes: int, read_only: bool) -> None:
        self.owner = owner
        self.address = address
        self.nbytes = nbytes
        self.read_only = read_only

    def lay_out(self, shape: Sequence[int], steps: Sequence[int] | None, item: int) -> None:
        """Finds the span from the first element's address. Steps are in bytes."""
        self.nbytes = math.prod(shape) * item
        if steps is None or self.nbytes == 0:
            return
        self.orders = "C" * _is_packed(shape[::-1], steps[::-1], item)
        self.orders += "F" * _is_packed(shape, steps, item)
        reaches = [(count - 1) * step for count, step in zip(shape, steps, strict=True)]
        self.address += sum(reach for reach in reaches if reach < 0)
        self.nbytes = sum(map(abs, reaches)) + item

    def bind_to(self, queue: SyclQueue) -> None:
        kind = usm_kind(self.address, queue.sycl_context)
        self.queue = queue
        self.on_host = kind != "device" or queue._device._backend == "native_cpu"
        self.place = f"{kind} memory of {queue.sycl_device._label}"

    def is_reachable(self, queue: SyclQueue) -> bool:
        device, context = queue.sycl_device, queue.sycl_context
        if self.nbytes == 0 or (self.on_host and device.has_aspect_usm_system_allocations):
            return True
        kind = usm_kind(self.address, context)
        if kind != "device":
            return kind != "unknown"
        owner = SyclDevice._of(_native.pointer_device(self.address, context._handle))
        roots = {each.get_unpartitioned_parent_device() for each in (owner, device)}
        return len(roots) == 1 or device.can_access_peer(owner)

    def require_reachable(self, what: str, queue: SyclQueue) -> None:
        if self.is_reachable(queue):
            return
        is_own = self.queue is not None and self.queue.sycl_device == queue.sycl_device
        raise ValueError(
            f"{what} is in {self.place}{' in another context' * is_own}, which this queue on "
            f"{queue.sycl_device._label} cannot reach. Copy it into a memory object of the queue, "
            "or use a queue on a device that can."
        )

    def require_order(self, what: str, orders: str) -> None:
        if not any(order in self.orders for order in orders):
            remedy = "its transpose or a copy in C order" if self.orders else "a contiguous copy"
            raise ValueError(
                f"{what} is not contiguous{' in C order' * bool(self.orders)}. Pass {remedy}."
            )

    def require_writable(self, what: str, remedy: str) -> None:
        if self.read_only:
            raise ValueError(f"{what} may be written, but its array is read-only. {remedy}")


class View(_native.Memory):
    """An array as a command of a queue takes it."""

    def __init__(self, queue: SyclQueue, array: Array) -> None:
        super().__init__(queue._handle, array.address, array.nbytes, False, array.read_only)
        self.array = array


def of_buffer(view: memoryview) -> Array:
    if view.format == "O" or view.format[0] in ">!":
        raise ValueError(
            f"an array of format {view.format!r} holds objects or big-endian numbers, which no "
            "device can use. Convert it."
        )
    array = Array(view, _native.address_of_buffer(view), view.nbytes, view.readonly)
    if not (view.c_contiguous and view.ndim == 1):
        array.lay_out(view.shape or (), view.strides or (), view.itemsize)
    if code := _BUFFER_CODES.get(view.format.lstrip("<=@")):
        array.element = f"{code}{view.itemsize}"
    array.on_host = True
    return array


def _of_interface(owner: object, protocol: str, interface: Any) -> Array:
    """Reads what SYCL's and CUDA's array interfaces share. SYCL's counts in elements."""
    try:
        address, read_only = interface["data"]
        shape = [int(count) for count in interface["shape"]]
        element = interface["typestr"].lstrip("<|=")
        if element[0] not in "biufcV" or min(shape, default=0) < 0:
            raise ValueError(f"{interface['typestr']!r} with the shape {shape} is not supported")
        item = int(element[1:])
        unit = item if "sycl" in protocol else 1
        strides = interface.get("strides")
        array = Array(owner, int(address) + interface.get("offset", 0) * unit, 0, bool(read_only))
        array.lay_out(shape, None if strides is None else [unit * each for each in strides], item)
        if not 0 <= array.address <= array.address + array.nbytes < 2**64:
            raise ValueError("the data lies outside the address space")
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ValueError(f"the {protocol} of {type_name(owner)} is malformed: {error!r}") from None
    array.element = element
    return array


def _home_of(address: int, syclobj: Any) -> SyclQueue | None:
    from ._sycl_queue import SyclQueue, get_device_cached_queue

    if type_name(syclobj).startswith("dpctl."):
        raise ValueError(
            "the array belongs to dpctl's runtime, not Spoke's. Copy it through the host."
        )
    if isinstance(syclobj, str):
        syclobj = get_device_cached_queue(syclobj)
    if not isinstance(syclobj, (SyclQueue, SyclContext)):
        capsule = syclobj._get_capsule() if hasattr(syclobj, "_get_capsule") else syclobj
        if context := _native.Context.from_capsule(capsule):
            syclobj = SyclContext._of(context)
        elif queue := _native.Queue.from_capsule(capsule):
            syclobj = SyclQueue(queue.to_capsule())
        else:
            return None
    if isinstance(syclobj, SyclQueue):
        return syclobj if usm_kind(address, syclobj.sycl_context) != "unknown" else None
    if usm_kind(address, syclobj) == "unknown":
        return None
    return SyclQueue(syclobj, SyclDevice._of(_native.pointer_device(address, syclobj._handle)))


def _of_usm(owner: object, interface: Any) -> Array:
    protocol = "__sycl_usm_array_interface__"
    array = _of_interface(owner, protocol, interface)
    if interface.get("version") != 1:
        raise ValueError(f"{protocol} must have version 1, not {interface.get('version')!r}.")
    queue = _home_of(array.address, interface.get("syclobj"))
    if queue is None:
        raise ValueError(
            f"the {protocol} of {type_name(owner)} has the address {array.address:#x}, which is "
            f"not USM of its syclobj, {interface.get('syclobj')!r}."
        )
    array.bind_to(queue)
    return array


def _own_stream(queue: SyclQueue) -> int | None:
    return queue._handle.cuda_stream() if queue._device._backend == "cuda" else None


def _of_cuda(owner: object, interface: Any, queue: SyclQueue) -> Array:
    from . import _cuda

    array = _of_interface(owner, "__cuda_array_interface__", interface)
    if interface.get("mask") is not None:
        raise ValueError("a CUDA array with a mask cannot be used. Pass its data and its mask.")
    array.place = "the memory of a CUDA device"
    own, theirs = _own_stream(queue), _cuda.stream_in(interface)
    if own is not None and theirs is not None:
        _cuda.follow(own, theirs)
        array.cuda_stream = theirs
    return array


def _of_dlpack(source: Any, queue: SyclQueue) -> Array:
    device_type, device_id = source.__dlpack_device__()
    is_cuda = device_type in (CUDA, CUDA_MANAGED)
    # The producer makes this stream wait for its own work.
    options: dict[str, Any] = {"stream": _own_stream(queue)} if is_cuda else {}
    try:
        capsule = source.__dlpack__(max_version=(1, 0), **options)
    except TypeError:  # older than DLPack 1.0
        capsule = source.__dlpack__(**options)
    tensor = _native.Tensor(capsule)
    (code, item), (shape, strides) = tensor.dtype, tensor.layout()
    array = Array(tensor, tensor.address, 0, tensor.read_only)
    array.lay_out(shape, [item * each for each in strides], item)
    array.element = f"{_DLPACK_CODES.get(code, '?')}{item}"
    array.on_host = device_type in (CPU, CUDA_HOST)
    if not array.on_host:
        kind = "CUDA device" if is_cuda else f"DLPack's device type {int(device_type)}, number"
        array.place = f"the memory of {kind} {device_id}"
    if options.get("stream"):
        from . import _cuda

        array.cuda_stream = _cuda.next_stream_of(source)
    return array


def describe(source: Any, queue: SyclQueue | None) -> Array | None:
    """Returns None for what is not an array. A CUDA array's pending work is put before the queue's.

    Without a queue, only memory objects and __sycl_usm_array_interface__ count.
    """
    if isinstance(source, _native.Memory):
        array = Array(source, source._pointer, source.nbytes, source._read_only)
        array.bind_to(source._queue)
        return array
    if (interface := getattr(source, "__sycl_usm_array_interface__", None)) is not None:
        return _of_usm(source, interface)
    if queue is None:
        return None
    # A GPU's array may be a buffer too, but only these two protocols know of streams.
    has_dlpack = hasattr(source, "__dlpack__")
    if has_dlpack and source.__dlpack_device__()[0] != CPU:
        return _of_dlpack(source, queue)
    if (interface := getattr(source, "__cuda_array_interface__", None)) is not None:
        return _of_cuda(source, interface, queue)
    try:
        view = memoryview(source)
    except (TypeError, BufferError):
        return _of_dlpack(source, queue) if has_dlpack else None
    return of_buffer(view)


def for_copy(queue: SyclQueue, source: object, what: str, count: int, *, writes: bool) -> View:
    array = describe(source, queue)
    if array is None:
        raise wrong_type(what, "a memory object (_Memory), a buffer or an array", source)
    if not array.on_host:
        array.require_reachable(what, queue)
    array.require_order(what, "CF")
    if writes:
        array.require_writable(what, "Copy into a writable one.")
    if not 0 <= count <= array.nbytes:
        raise ValueError(f"cannot copy {count} bytes, because {what} has {array.nbytes}.")
    return View(queue, array)


def hand_back(queue: SyclQueue, arguments: Iterable[object], done: _native.Event) -> None:
    """Makes what the arrays' libraries do next on a GPU wait for a command that uses them."""
    views = [each for each in arguments if isinstance(each, View)]
    if streams := {view.array.cuda_stream for view in views if view.array.cuda_stream}:
        from . import _cuda

        _cuda.lead(queue._handle.cuda_stream(), done.cuda_event(), streams)
