"""SyclQueue."""

from __future__ import annotations

import operator

from . import _arrays, _kernel_arguments, _native
from ._errors import SyclError, SyclKernelSubmitError, SyclQueueCreationError
from ._sycl_context import SyclContext
from ._sycl_device import SyclDevice
from ._sycl_event import SyclEvent, handles_of
from ._wrapper import Wrapper, wrong_type
from .program import SyclKernel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from typing_extensions import CapsuleType

    from .enum_types import backend_type

    Events = Iterable[SyclEvent] | None

_PROPERTIES = {"default": 0, "enable_profiling": 1, "in_order": 2}


def _property_bits(given: object) -> int:
    bits = 0
    for each in given if isinstance(given, (list, tuple)) else [given]:
        if isinstance(each, str) and each in _PROPERTIES:
            bits |= _PROPERTIES[each]
        elif isinstance(each, int) and 0 <= each <= sum(_PROPERTIES.values()):
            bits |= each
        else:
            raise ValueError(f"{each!r} is not a queue property: {', '.join(_PROPERTIES)}.")
    return bits


def _queue_for(args: tuple[object, ...], bits: int) -> _native.Queue:
    match args or (None,):
        case (SyclContext() as context, SyclDevice() as device):
            pass
        case (None | str() | SyclDevice() as choice,):
            device = SyclDevice(choice)
            context = SyclContext(device)
        case (SyclQueue() as other,):
            return other._handle
        case (capsule,) if held := _native.Queue.from_capsule(capsule):
            return held
        case _:
            raise TypeError(
                "SyclQueue takes a filter string, a SyclDevice, an unused capsule, or a "
                f"SyclContext and a SyclDevice, but was given {args}."
            )
    in_order, profiles = bits & _PROPERTIES["in_order"], bits & _PROPERTIES["enable_profiling"]
    return _native.Queue.create(context._handle, device._handle, bool(in_order), bool(profiles))


class SyclQueue(Wrapper):
    """Runs kernels and copies on a device.

    It takes nothing, a filter string, a device, or a context and a device. ``property`` is
    "in_order", "enable_profiling" or a list of them.
    """

    _handle: _native.Queue

    def __init__(
        self,
        *args: SyclContext | SyclDevice | SyclQueue | str | CapsuleType,
        property: str | int | Sequence[str | int] = "default",
    ) -> None:
        try:
            self._handle = _queue_for(args, _property_bits(property))
        except SyclError as error:
            raise SyclQueueCreationError(*error.args) from None
        self._context = SyclContext._of(self._handle.context())
        self._device = SyclDevice._of(self._handle.device())

    def submit(
        self,
        kernel: SyclKernel,
        args: Sequence[object],
        gS: Sequence[int],
        lS: Sequence[int] | None = None,
        dEvents: Events = None,
    ) -> SyclEvent:
        """Runs a kernel over the range gS, in work-groups of lS, after dEvents, and waits for it.

        An argument is a number, a ctypes or NumPy scalar, a memory object, a contiguous array that
        the device can reach, None for a null pointer, local memory or a RawKernelArg.
        """
        return self._launch(kernel, args, gS, lS, dEvents, True)

    def submit_async(
        self,
        kernel: SyclKernel,
        args: Sequence[object],
        gS: Sequence[int],
        lS: Sequence[int] | None = None,
        dEvents: Events = None,
    ) -> SyclEvent:
        """Does the same without waiting. The arguments are kept alive until the kernel ends."""
        return self._launch(kernel, args, gS, lS, dEvents, False)

    def _launch(
        self,
        kernel: SyclKernel,
        args: Sequence[object],
        size: Sequence[int],
        group: Sequence[int] | None,
        events: Events,
        waits: bool,
    ) -> SyclEvent:
        if not isinstance(kernel, SyclKernel):
            raise wrong_type("kernel", "a SyclKernel", kernel)
        after = () if events is None else handles_of(events)
        try:
            # The native module takes what is plainly right, and returns None for the rest.
            done = self._handle.submit(kernel._handle, args, size, group, after, waits)
            if done is None:
                size, group = _kernel_arguments.checked_ranges(kernel, size, group)
                args = _kernel_arguments.converted(self, kernel, args)
                done = self._handle.submit(kernel._handle, args, size, group, after, waits)
                assert done is not None
                if not waits:
                    _arrays.hand_back(self, args, done)
        except SyclKernelSubmitError:
            raise
        except SyclError as error:
            raise SyclKernelSubmitError(*error.args) from None
        event = object.__new__(SyclEvent)
        event._handle = done
        return event

    def submit_barrier(self, dependent_events: Events = None) -> SyclEvent:
        """Holds later commands back until these events, or else all earlier commands, are done."""
        return SyclEvent._of(self._handle.barrier(handles_of(dependent_events)))

    def _submit_keep_args_alive(self, args: object, dEvents: Events) -> SyclEvent:
        return SyclEvent._of(self._handle.keep((args,), handles_of(dEvents)))

    def wait(self) -> None:
        """Waits for all commands, and raises SyclAsynchronousError if any failed."""
        self._handle.wait()

    def memcpy(self, dest: object, src: object, count: int) -> None:
        """Copies bytes between memory objects or contiguous arrays, and waits."""
        self._copy(dest, src, count, None, True)

    def memcpy_async(
        self, dest: object, src: object, count: int, dEvents: Events = None
    ) -> SyclEvent:
        """Does the same without waiting. Both sides are kept alive until the copy ends."""
        return self._copy(dest, src, count, dEvents, False)

    def _copy(self, dest: object, src: object, count: int, after: Events, waits: bool) -> SyclEvent:
        count = operator.index(count)
        to = _arrays.for_copy(self, dest, "the destination", count, writes=True)
        source = _arrays.for_copy(self, src, "the source", count, writes=False)
        if waits:
            self.wait()  # a driver may do this within the copy, where Ctrl-C is not answered
        done = self._handle.copy(to, source, count, handles_of(after), waits)
        if not waits:
            _arrays.hand_back(self, [to, source], done)
        return SyclEvent._of(done)

    def prefetch(self, mem: _native.Memory, count: int = 0) -> None:
        """Moves the first bytes of shared memory to the device: all of them for 0."""
        self._handle.prefetch(mem, _hinted_bytes(mem, count))

    def mem_advise(self, mem: _native.Memory, count: int, advice: int) -> None:
        self._handle.advise(mem, _hinted_bytes(mem, count), advice)

    def get_sycl_context(self) -> SyclContext:
        return self._context

    def get_sycl_device(self) -> SyclDevice:
        return self._device

    @property
    def sycl_context(self) -> SyclContext:
        return self._context

    @property
    def sycl_device(self) -> SyclDevice:
        return self._device

    @property
    def backend(self) -> backend_type:
        return self._device.backend

    @property
    def name(self) -> str:
        return self._device.name

    @property
    def driver_version(self) -> str:
        return self._device.driver_version

    @property
    def is_in_order(self) -> bool:
        return self._handle.is_in_order()

    @property
    def has_enable_profiling(self) -> bool:
        return self._handle.profiles()

    def print_device_info(self) -> None:
        self._device.print_device_info()

    def _get_capsule(self) -> CapsuleType:
        return self._handle.to_capsule()

    def __repr__(self) -> str:
        names = ["in_order"] * self.is_in_order + ["enable_profiling"] * self.has_enable_profiling
        return f"<spoke.SyclQueue at {id(self):#x}{f', property={names}' if names else ''}>"


def _hinted_bytes(mem: _native.Memory, count: int) -> int:
    if not isinstance(mem, _native.Memory):
        raise wrong_type("mem", "a memory object (_Memory)", mem)
    return count if 0 < count < mem.nbytes else mem.nbytes


_cached_queues: dict[object, SyclQueue] = {}


def get_device_cached_queue(key: SyclDevice | str | tuple[SyclContext, SyclDevice]) -> SyclQueue:
    """Returns one and the same queue for a device, a filter string, or a context and a device."""
    if isinstance(key, str):
        key = SyclDevice(key)
    if not isinstance(key, (SyclDevice, tuple)):
        raise wrong_type("key", "a SyclDevice, a filter string or a (context, device) pair", key)
    if key not in _cached_queues:
        queue = SyclQueue(key) if isinstance(key, SyclDevice) else SyclQueue(*key)
        _cached_queues[key] = _cached_queues.setdefault((queue._context, queue._device), queue)
    return _cached_queues[key]
