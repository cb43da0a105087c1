"""The kinds of kernel argument, and their conversion to what a kernel's signature asks for."""

from __future__ import annotations

import math
import operator

from . import _arrays, _native
from ._errors import SyclKernelInvalidRangeError, SyclKernelSubmitError
from ._wrapper import type_name, wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ._sycl_queue import SyclQueue
    from .program import SyclKernel, _Parameter

# OpenCL C's numbers of more than one byte, and NumPy's names for them.
_ELEMENTS = {
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "uint": "u4",
    "long": "i8",
    "ulong": "u8",
    "half": "f2",
    "float": "f4",
    "double": "f8",
}
_ELEMENT_CODES = ["i1", "u1", *_ELEMENTS.values()]


def _size(what: str, value: Any) -> int:
    if not hasattr(value, "__index__"):
        raise wrong_type(what, "an integer", value)
    if not 0 <= value < 2**63:
        raise ValueError(f"{what} must be from 0 to 2**63 - 1, not {value}.")
    return operator.index(value)


def _element_size(dtype: object, error: type[Exception]) -> int:
    if not isinstance(dtype, str):
        raise wrong_type("dtype", "a str such as 'f4'", dtype)
    if dtype not in _ELEMENT_CODES:
        raise error(f"{dtype!r} is not a type of element: {', '.join(_ELEMENT_CODES)}.")
    return int(dtype[1])


class LocalAccessor(_native.LocalMemory):
    """Local memory for a ``local`` pointer: elements such as "f4", in up to three dimensions."""

    def __init__(self, dtype: str, shape: Sequence[int]) -> None:
        if not isinstance(shape, (list, tuple)):
            raise wrong_type("shape", "a list or a tuple", shape)
        if not 1 <= len(shape) <= 3:
            raise ValueError(f"shape must have one to three dimensions, not {len(shape)}.")
        count = math.prod(_size("each dimension", each) for each in shape)
        super().__init__(_size("the number of bytes", count * _element_size(dtype, ValueError)))
        self._description = f"{dtype!r}, {shape}"

    def __repr__(self) -> str:
        return f"LocalAccessor({self._description})"


class WorkGroupMemory(_native.LocalMemory):
    """Local memory for a ``local`` pointer: ``(nbytes)``, or ``(dtype, count)``."""

    def __init__(self, *args: str | int) -> None:
        if len(args) not in (1, 2):
            raise TypeError("WorkGroupMemory takes a number of bytes, or a dtype and a count.")
        element = _element_size(args[0], TypeError) if len(args) == 2 else 1
        super().__init__(_size("the number of bytes", _size("the count", args[-1]) * element))

    @staticmethod
    def is_available() -> bool:
        return True

    def __repr__(self) -> str:
        return f"WorkGroupMemory({self.nbytes})"


class RawKernelArg(_native.RawValue):
    """A copy of any bytes, for a parameter of that size: ``(buffer)``, or ``(nbytes, address)``."""

    def __init__(self, *args: Any) -> None:
        if len(args) == 1:
            super().__init__(memoryview(args[0]).tobytes("A"))
        elif len(args) == 2:
            import ctypes

            count, address = _size("the size", args[0]), _size("the address", args[1])
            if address == 0:
                raise ValueError("the address of a RawKernelArg is null.")
            super().__init__(ctypes.string_at(address, count))
        else:
            raise TypeError("RawKernelArg takes a buffer, or a number of bytes and an address.")

    @staticmethod
    def is_available() -> bool:
        return True


def _checked_range(what: str, sizes: Any) -> list[int]:
    if isinstance(sizes, (str, bytes)) or not hasattr(sizes, "__len__"):
        raise wrong_type(what, "a list of one to three sizes", sizes)
    if not 1 <= len(sizes) <= 3:
        raise SyclKernelInvalidRangeError(f"{what} has {len(sizes)} dimensions. Give one to three.")
    try:
        return [_size(f"each size of {what}", size) for size in sizes]
    except ValueError as error:
        raise SyclKernelInvalidRangeError(*error.args) from None


def checked_ranges(
    kernel: SyclKernel, size: object, group: object
) -> tuple[list[int], list[int] | None]:
    whole = _checked_range(f"the global range of kernel '{kernel._name}'", size)
    if group is None:
        return whole, None
    part = _checked_range(f"the local range of kernel '{kernel._name}'", group)
    if len(part) != len(whole):
        raise ValueError(
            f"the global range {whole} and the local range {part} of kernel '{kernel._name}' must "
            "have the same number of dimensions."
        )
    return whole, part


def _is_ctypes(value: object) -> bool:
    return type(type(value)).__module__ == "_ctypes"


def _number(parameter: _Parameter, value: Any) -> bytes:
    what, is_real = parameter.description, parameter.number == "float"
    if _is_ctypes(value):
        view = memoryview(value)
        if view.nbytes != parameter.size or (view.format[-1] in "fdg") != is_real:
            raise SyclKernelSubmitError(
                f"{what} is a {parameter.size}-byte {'float' if is_real else 'integer'}, but was "
                f"given a {type(value).__name__} of {view.nbytes} bytes. Pass a plain number, "
                "which is converted."
            )
        return view.tobytes()
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if not isinstance(value, (int, float) if is_real else int):
        raise wrong_type(what, "a real number" if is_real else "an integer", value)
    try:
        if is_real:
            import struct

            return struct.pack({2: "e", 4: "f", 8: "d"}[parameter.size], value)
        signed = parameter.number == "signed" or (parameter.number == "integer" and value < 0)
        return int(value).to_bytes(parameter.size, "little", signed=signed)
    except OverflowError:
        raise OverflowError(f"{what} cannot hold {value}.") from None


def _aggregate(parameter: _Parameter, value: Any) -> bytes:
    try:
        return memoryview(value).tobytes()
    except TypeError:
        expected = f"{parameter.size} bytes, such as a ctypes structure or a NumPy array"
        raise wrong_type(parameter.description, expected, value) from None


def _check_elements(parameter: _Parameter, given: str) -> None:
    """Catches the commonest mistake with NumPy, whose arrays hold 8-byte numbers by default."""
    words = parameter.type_text.replace("*", " ").split()
    wanted = next((_ELEMENTS[word] for word in words if word in _ELEMENTS), None)
    if wanted is None or given not in _ELEMENTS.values() or parameter.type_text.count("*") != 1:
        return
    if wanted[1] != given[1] or (wanted[0] == "f") != (given[0] == "f"):
        raise TypeError(
            f"{parameter.description} points to '{wanted}', but the array holds '{given}'. "
            "Convert it, or pass a view of that type if you mean its bytes."
        )


def _pointer(queue: SyclQueue, parameter: _Parameter, value: Any) -> object:
    if value is None:
        return None
    what = parameter.description
    if _is_ctypes(value) and memoryview(value).ndim == 0:
        code = memoryview(value).format
        if code == "<P" or code.startswith("&"):
            return _native.RawValue(bytes(value))
        if not code.startswith("T"):
            raise SyclKernelSubmitError(f"{what} is a pointer, but was given a {type_name(value)}.")
    is_scalar = getattr(value, "ndim", None) == 0 and not hasattr(value, "__dlpack__")
    array = None if is_scalar else _arrays.describe(value, queue)
    if array is None:
        raise wrong_type(what, "a memory object, an array or None", value)
    array.require_reachable(what, queue)
    array.require_order(what, "C")
    if not parameter.is_const:
        array.require_writable(what, "Pass a copy, or make the parameter point to const.")
    _check_elements(parameter, array.element)
    return _arrays.View(queue, array)


def _convert(queue: SyclQueue, parameter: _Parameter, value: object) -> object:
    what = parameter.description
    if isinstance(value, (_native.LocalMemory, _native.RawValue)):
        return value  # the runtime checks these
    if parameter.kind == "pointer":
        return _pointer(queue, parameter, value)
    if parameter.kind == "local":
        raise SyclKernelSubmitError(
            f"{what} is local memory, but was given {type_name(value)}. Pass a WorkGroupMemory or "
            "a LocalAccessor."
        )
    if isinstance(value, _native.Memory):
        raise SyclKernelSubmitError(f"{what} is a value, but was given a memory object.")
    pack = _aggregate if parameter.number == "none" else _number
    return _native.RawValue(pack(parameter, value))


def converted(queue: SyclQueue, kernel: SyclKernel, args: object) -> list[object]:
    """Returns arguments that the native module takes, or says what is wrong with one."""
    if not isinstance(args, (list, tuple)):
        raise wrong_type("args", "a list", args)
    parameters = kernel._parameters
    if len(args) != len(parameters):
        raise SyclKernelSubmitError(
            f"kernel '{kernel._name}' takes {len(parameters)} arguments "
            f"({', '.join(map(str, parameters))}), but was given {len(args)}."
        )
    return [
        _convert(queue, parameter, value) for parameter, value in zip(parameters, args, strict=True)
    ]
