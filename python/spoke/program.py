"""Kernels from OpenCL C or SPIR-V, on every device."""

from __future__ import annotations

from . import _native, _sycl_enums
from ._errors import SyclError, SyclProgramCompilationError
from ._wrapper import Wrapper, wrong_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from typing_extensions import Buffer

    from ._sycl_queue import SyclQueue

    Code = TypeVar("Code")

__all__ = [
    "SyclKernel",
    "SyclProgram",
    "SyclProgramCompilationError",
    "create_program_from_source",
    "create_program_from_spirv",
]


class _Parameter:
    def __init__(
        self, kernel: str, index: int, facts: tuple[str, str, int, int, int, bool]
    ) -> None:
        self.name, self.type_text, kind, number, self.size, self.is_const = facts
        self.kind = _sycl_enums.PARAMETER_KINDS[kind]
        self.number = _sycl_enums.NUMBER_KINDS[number]
        self.description = f"argument {index} ({self}) of kernel '{kernel}'"

    def __str__(self) -> str:
        return f"{self.type_text or self.kind} {self.name}".strip()


class SyclKernel(Wrapper):
    """A kernel, from SyclProgram.get_sycl_kernel. Its limits are those on the program's device."""

    _handle: _native.Kernel

    def __init__(self, handle: _native.Kernel, name: str, device: _native.Device) -> None:
        self._handle = handle
        self._name = name
        self._device = device
        self._parameters = [_Parameter(name, *each) for each in enumerate(handle.parameters())]

    def get_function_name(self) -> str:
        return self._name

    def get_num_args(self) -> int:
        return len(self._parameters)

    @property
    def num_args(self) -> int:
        return len(self._parameters)

    @property
    def work_group_size(self) -> int:
        """The most work-items that a group of this kernel can have."""
        return self._handle.work_group_size(self._device)

    @property
    def preferred_work_group_size_multiple(self) -> int:
        return self._handle.preferred_multiple(self._device)

    @property
    def private_mem_size(self) -> int:
        return self._handle.private_mem_size(self._device)

    @property
    def max_num_sub_groups(self) -> int:
        return self._handle.max_num_sub_groups(self._device)

    @property
    def max_sub_group_size(self) -> int:
        return self._handle.max_sub_group_size(self._device)

    @property
    def compile_num_sub_groups(self) -> int:
        return self._handle.compile_num_sub_groups(self._device)

    @property
    def compile_sub_group_size(self) -> int:
        """The sub-group size that the kernel requires, or 0."""
        return self._handle.compile_sub_group_size(self._device)

    def __repr__(self) -> str:
        return f"<spoke.program.SyclKernel {self._name}({', '.join(map(str, self._parameters))})>"


class SyclProgram(Wrapper):
    """Kernels built for one queue's device and context. ``build_log`` has any warnings."""

    _handle: _native.Program

    def __init__(self, handle: _native.Program, log: str, device: _native.Device) -> None:
        self._handle = handle
        self._device = device
        self.build_log = log

    @property
    def kernel_names(self) -> list[str]:
        return self._handle.kernel_names()

    def has_sycl_kernel(self, kernel_name: str) -> bool:
        return self._handle.has_kernel(_text("kernel_name", kernel_name))

    def get_sycl_kernel(self, kernel_name: str) -> SyclKernel:
        handle = self._handle.kernel(_text("kernel_name", kernel_name))
        return SyclKernel(handle, kernel_name, self._device)

    def __repr__(self) -> str:
        return f"<spoke.program.SyclProgram {self.kernel_names}>"


def _text(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong_type(what, "a str", value)
    return value


def _build(
    builder: Callable[[_native.Queue, Code, str], tuple[_native.Program, str]],
    queue: SyclQueue,
    code: Code,
    options: str,
) -> SyclProgram:
    if not isinstance(getattr(queue, "_handle", None), _native.Queue):
        raise wrong_type("q", "a SyclQueue", queue)
    try:
        handle, log = builder(queue._handle, code, _text("copts", options))
    except SyclError as error:
        raise SyclProgramCompilationError(*error.args) from None
    return SyclProgram(handle, log, queue._handle.device())


def create_program_from_source(q: SyclQueue, src: str, copts: str = "") -> SyclProgram:
    """Builds OpenCL C for a queue's device, with options such as ``"-DN=4"``."""
    return _build(_native.Program.from_source, q, _text("src", src), copts)


def create_program_from_spirv(q: SyclQueue, IL: Buffer, copts: str = "") -> SyclProgram:
    """Builds the bytes of a SPIR-V module for a queue's device."""
    return _build(_native.Program.from_spirv, q, memoryview(IL).tobytes(), copts)
