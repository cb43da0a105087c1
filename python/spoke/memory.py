"""Unified shared memory, and its exchange with other libraries."""

from __future__ import annotations

import operator

from . import _arrays, _native, _sycl_enums
from ._errors import SyclError, USMAllocationError
from ._sycl_context import SyclContext
from ._sycl_device import SyclDevice, listed_devices
from ._sycl_queue import SyclQueue, get_device_cached_queue
from ._wrapper import type_name, wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Buffer, CapsuleType

__all__ = [
    "MemoryUSMDevice",
    "MemoryUSMHost",
    "MemoryUSMShared",
    "USMAllocationError",
    "as_usm_memory",
    "from_dlpack",
]

_DPCTL_KINDS = ("unknown", "device", "shared", "host")


def _allocate(queue: SyclQueue, kind: str, nbytes: int, alignment: int) -> _arrays.Array:
    if nbytes <= 0:
        raise ValueError(f"the number of bytes must be positive, not {nbytes}.")
    device = queue.sycl_device
    try:
        if alignment & (alignment - 1):
            raise SyclError(f"the alignment must be a power of two, not {alignment}.")
        if max(nbytes, alignment) < 2**63:
            number = _sycl_enums.USM_KINDS.index(kind)
            block = _native.Allocation(queue._handle, number, nbytes, alignment)
            if block.address:
                return _arrays.Array(block, block.address, nbytes, False)
        raise SyclError(
            f"there is not enough memory. The device has {device.global_mem_size} bytes, and at "
            f"most {device.max_mem_alloc_size} in one allocation."
        )
    except SyclError as error:
        message = f"cannot allocate {nbytes} bytes of {kind} memory on {device._label}: {error}"
        raise USMAllocationError(message) from None


def _queue_for_foreign(source: Any) -> SyclQueue:
    """A queue on the device that holds an array."""
    if hasattr(source, "__dlpack_device__"):
        device_type, number = source.__dlpack_device__()
        if device_type in (_arrays.CPU, _arrays.CUDA_HOST):
            return get_device_cached_queue("native_cpu")
        for device in listed_devices():
            if _dlpack_device_of(device) == (
                _arrays.CUDA if device_type == _arrays.CUDA_MANAGED else device_type,
                number,
            ):
                return get_device_cached_queue(device)
        raise ValueError(f"Spoke lists no device for DLPack's device {(int(device_type), number)}.")
    queue = get_device_cached_queue("cuda")
    address, context = source.__cuda_array_interface__["data"][0], queue.sycl_context
    if _arrays.usm_kind(address, context) == "unknown":
        return queue
    return get_device_cached_queue(SyclDevice._of(_native.pointer_device(address, context._handle)))


def _dlpack_device_of(device: SyclDevice) -> tuple[int, int]:
    if device._backend == "native_cpu":
        return _arrays.CPU, 0
    if device._backend == "cuda":
        return _arrays.CUDA, device._handle.cuda_ordinal()
    return _arrays.ONEAPI, device.get_device_id()


def _borrow(source: object, queue: SyclQueue | None) -> tuple[_arrays.Array, SyclQueue, str]:
    """Returns an array's bytes, the queue that they are bound to, and their kind."""
    array = _arrays.describe(source, None)
    if array is not None and array.queue is not None:
        if isinstance(source, _Memory):
            return array, array.queue, source._kind
        return array, array.queue, _arrays.usm_kind(array.address, array.queue.sycl_context)

    if hasattr(source, "__dlpack__") or hasattr(source, "__cuda_array_interface__"):
        queue = _queue_for_foreign(source) if queue is None else queue
        array = _arrays.describe(source, queue)
    if array is None or queue is None:
        raise ValueError(
            f"{type_name(source)} is not a number of bytes, and has none of "
            "__sycl_usm_array_interface__, __dlpack__ and __cuda_array_interface__."
        )
    array.require_reachable("the array", queue)
    array.require_order("the array", "CF")
    if array.cuda_stream is not None:
        from . import _cuda

        _cuda.finish(queue._handle.cuda_stream())  # other queues may use it from now on
    kind = _arrays.usm_kind(array.address, queue.sycl_context)
    return array, queue, "host" if kind == "unknown" else kind


class _Memory(_native.Memory):
    """Allocates a number of bytes, or shares those of an array.

    With ``copy``, an array in another kind of memory is copied instead of refused. The memory is
    freed once nothing refers to it and no command uses it.
    """

    _kind = "unknown"

    def __init__(
        self, other: Any, *, alignment: int = 0, queue: SyclQueue | None = None, copy: bool = False
    ) -> None:
        if queue is not None and not isinstance(queue, SyclQueue):
            raise wrong_type("queue", "a SyclQueue", queue)
        alignment = max(operator.index(alignment), 0)
        if hasattr(other, "__index__") and not hasattr(other, "__len__"):
            queue = queue or get_device_cached_queue(SyclDevice())
            self._hold(_allocate(queue, self._kind, operator.index(other), alignment), queue, None)
            return
        array, home, kind = _borrow(other, queue)
        if kind == self._kind:
            self._hold(array, home, other.reference_obj if isinstance(other, _Memory) else other)
        elif copy:
            queue = queue or home
            self._hold(_allocate(queue, self._kind, array.nbytes, alignment), queue, None)
            self._copy_from(_shared_memory(array, home, kind, other))
        else:
            raise ValueError(
                f"{type_name(other)} holds {kind} memory, not {self._kind} memory. Pass copy=True, "
                "or call as_usm_memory."
            )

    def _hold(self, array: _arrays.Array, queue: SyclQueue, reference: object) -> None:
        on_host = self._kind != "device"
        super().__init__(queue._handle, array.address, array.nbytes, on_host, array.read_only)
        self._owner = array.owner
        self._queue = queue
        self._reference = reference

    @property
    def reference_obj(self) -> object:
        """The other library's array whose memory this is, or None."""
        return self._reference

    @property
    def size(self) -> int:
        return self.nbytes

    @property
    def sycl_queue(self) -> SyclQueue:
        return self._queue

    @property
    def sycl_context(self) -> SyclContext:
        return self._queue.sycl_context

    _context = sycl_context

    @property
    def sycl_device(self) -> SyclDevice:
        return self._queue.sycl_device

    def get_usm_type(self, syclobj: SyclQueue | SyclContext | None = None) -> str:
        """Returns "device", "shared" or "host", or "unknown" for a context that lacks it."""
        context = syclobj.sycl_context if isinstance(syclobj, SyclQueue) else syclobj
        if context is None or context == self.sycl_context:
            return self._kind
        if not isinstance(context, SyclContext):
            raise wrong_type("syclobj", "a SyclQueue, a SyclContext or None", syclobj)
        return _arrays.usm_kind(self._pointer, context)

    def get_usm_type_enum(self, syclobj: SyclQueue | SyclContext | None = None) -> int:
        """Returns the same as a DPCTLSyclUSMType."""
        return _DPCTL_KINDS.index(self.get_usm_type(syclobj))

    def copy_to_host(self, obj: Any = None) -> Any:
        """Copies all bytes into a buffer, or into a new NumPy array of bytes, and returns that."""
        if obj is None:
            import numpy

            obj = numpy.empty(self.nbytes, "u1")
        self._queue.memcpy(obj, self, self.nbytes)
        return obj

    def copy_from_host(self, obj: Buffer) -> None:
        """Copies all of a buffer to the start of this memory."""
        self._queue.memcpy(self, obj, memoryview(obj).nbytes)

    def copy_from_device(self, sycl_usm_ary: object) -> None:
        """Copies all of an array to the start of this memory, from any device."""
        self._copy_from(as_usm_memory(sycl_usm_ary))

    def _copy_from(self, source: _Memory) -> None:
        source._wait_for_users()
        is_near = source._on_host or source.sycl_context == self.sycl_context
        self._queue.memcpy(self, source if is_near else source._to_bytearray(), source.nbytes)

    def memset(self, val: int = 0) -> None:
        """Sets every byte."""
        if self._read_only:
            raise ValueError("this memory is that of a read-only array.")
        self._queue._handle.fill(self, operator.index(val) & 0xFF, self.nbytes)

    def _to_bytearray(self) -> bytearray:
        contents = bytearray(self.nbytes)
        self.copy_to_host(contents)
        return contents

    def tobytes(self) -> bytes:
        return bytes(self._to_bytearray())

    __bytes__ = tobytes

    def __len__(self) -> int:
        return self.nbytes

    def __sizeof__(self) -> int:
        return self.nbytes

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._to_bytearray(), self._kind)

    def __repr__(self) -> str:
        return f"<SYCL USM-{self._kind} allocation of {self.nbytes} bytes at {self._pointer:#x}>"

    def _wait_for_users(self) -> None:
        _native.wait_for_users(self._pointer, self.nbytes)

    def _interface(self, **more: object) -> dict[str, Any]:
        data = (self._pointer, self._read_only)
        return {"data": data, "shape": (self.nbytes,), "strides": None, "typestr": "|u1", **more}

    @property
    def __sycl_usm_array_interface__(self) -> dict[str, Any]:
        return self._interface(offset=0, version=1, syclobj=self._queue)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self.sycl_device._backend != "cuda":
            raise AttributeError(f"memory of {self.sycl_device._label} is not a CUDA array.")
        self._wait_for_users()
        return self._interface(version=3, stream=None)

    def __dlpack_device__(self) -> tuple[int, int]:
        device = _dlpack_device_of(self.sycl_device)
        return (_arrays.CPU, 0) if device[0] == _arrays.ONEAPI and self._on_host else device

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> CapsuleType:
        """Exports the bytes, once the commands that were given them have finished."""
        own, host = self.__dlpack_device__(), (_arrays.CPU, 0)
        device = own if dl_device is None else (int(dl_device[0]), dl_device[1])
        if device not in (own, host):
            raise BufferError(f"this memory is on DLPack's device {own}, not on {device}.")
        must_copy = device != own and not self._on_host
        if must_copy and copy is not None and not copy:
            raise BufferError("the host cannot reach device memory without a copy.")
        if stream != -1:
            self._wait_for_users()
        exported: _native.Memory = self
        if must_copy:
            exported = _arrays.View(
                self._queue, _arrays.of_buffer(memoryview(self._to_bytearray()))
            )
        elif copy:
            exported = duplicate = _KINDS[self._kind](self.nbytes, queue=self._queue)
            duplicate._copy_from(self)
        elif self._read_only and (max_version is None or max_version[0] < 1):
            raise BufferError("this memory is read-only, which DLPack can say only from 1.0 on.")
        return _native.export_tensor(exported, *device).__dlpack__(max_version=max_version)


class MemoryUSMDevice(_Memory):
    """Memory on a device, which the host reaches by copying. See _Memory for the arguments."""

    _kind = "device"


class MemoryUSMShared(_Memory):
    """Memory that moves between the host and a device. It is a buffer of bytes."""

    _kind = "shared"


class MemoryUSMHost(_Memory):
    """Memory on the host that devices can reach. It is a buffer of bytes."""

    _kind = "host"


_KINDS = {each._kind: each for each in (MemoryUSMDevice, MemoryUSMShared, MemoryUSMHost)}


def _shared_memory(array: _arrays.Array, queue: SyclQueue, kind: str, source: object) -> _Memory:
    memory = _KINDS[kind].__new__(_KINDS[kind])
    memory._hold(array, queue, source.reference_obj if isinstance(source, _Memory) else source)
    return memory


def _unpickle(contents: bytearray, kind: str) -> _Memory:
    if kind not in _KINDS:
        raise ValueError(f"the pickle names {kind!r}, which is not a kind of memory.")
    memory = _KINDS[kind](len(contents))
    memory.copy_from_host(contents)
    return memory


def as_usm_memory(obj: object) -> _Memory:
    """Returns a memory object that shares an array's bytes and keeps the array alive."""
    return _shared_memory(*_borrow(obj, None), obj)


def from_dlpack(obj: object, *, queue: SyclQueue | None = None) -> _Memory:
    """Does the same, and binds another library's array to a queue that can reach it."""
    if queue is not None and not isinstance(queue, SyclQueue):
        raise wrong_type("queue", "a SyclQueue", queue)
    return _shared_memory(*_borrow(obj, queue), obj)
