"""Orders a queue's CUDA stream and another library's, through the driver that is already loaded."""

import ctypes
import functools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_void_p
from typing import Any

from ._errors import SyclError

# The number by which the driver, DLPack and __cuda_array_interface__ all name the default stream.
DEFAULT_STREAM = 1
_EVENT_WITHOUT_TIMING = 2


@functools.cache
def _driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def _call(function: str, *arguments: object) -> None:
    if status := getattr(_driver(), function)(*arguments):
        raise SyclError(f"cannot order an array's CUDA stream: {function} gave error {status}.")


@contextmanager
def _context_of(stream: int) -> Iterator[None]:
    """Events and default streams are those of the current context."""
    context = c_void_p()
    _call("cuStreamGetCtx", c_void_p(stream), byref(context))
    _call("cuCtxPushCurrent_v2", context)
    try:
        yield
    finally:
        _call("cuCtxPopCurrent_v2", byref(context))


def follow(own: int, other: int) -> None:
    """Makes a queue's stream wait for the work that is now in another."""
    event = c_void_p()
    with _context_of(own):
        _call("cuEventCreate", byref(event), _EVENT_WITHOUT_TIMING)
        try:
            _call("cuEventRecord", event, c_void_p(other))
            _call("cuStreamWaitEvent", c_void_p(own), event, 0)
        finally:
            _call("cuEventDestroy_v2", event)


def lead(own: int, event: int, others: set[int]) -> None:
    """Makes other streams wait for an event of a queue's stream."""
    with _context_of(own):
        for other in others:
            _call("cuStreamWaitEvent", c_void_p(other), c_void_p(event), 0)


def finish(own: int) -> None:
    with _context_of(own):
        _call("cuStreamSynchronize", c_void_p(own))


def stream_in(interface: dict[str, Any]) -> int | None:
    """Reads a __cuda_array_interface__. Before version 3 it could not name its stream."""
    stream = interface.get("stream", DEFAULT_STREAM if interface.get("version", 0) < 3 else None)
    if stream is not None and not (isinstance(stream, int) and stream > 0):
        raise ValueError(f"__cuda_array_interface__ has the stream {stream!r}, which is not valid.")
    return stream


def next_stream_of(array: Any) -> int:
    """Where an array's library will put its next work. DLPack has no way to ask that."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(array, torch.Tensor):
        return int(torch.cuda.current_stream(array.device).cuda_stream) or DEFAULT_STREAM
    try:
        return stream_in(array.__cuda_array_interface__) or DEFAULT_STREAM
    except Exception:  # libraries refuse in many ways, for types that the interface lacks
        return DEFAULT_STREAM
